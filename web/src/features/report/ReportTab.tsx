import { ClipboardCheck } from "lucide-react";
import { finishSession, type SessionDetail } from "@/api/generated";
import { IfSteering, useRights } from "@/features/people/rights";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Scroller } from "@/ui/Page";
import { EmptyState } from "@/ui/States";
import { DecisionBar } from "./DecisionBar";
import { ReadyTasks } from "./ReadyTasks";
import { EarlierReports, ReportView } from "./ReportView";

export function ReportTab({ session }: { session: SessionDetail }) {
  const [latest, ...earlier] = session.reports;
  const { steers } = useRights();
  const isReviewed = session.stage === "finished" || session.stage === "done";
  return (
    <>
      <Scroller label="Report" narrow>
        {session.task && isReviewed && <ReadyTasks after={session.task} />}
        {latest ? (
          <ReportView report={latest} isAnswerable={steers && session.stage === "finished"} />
        ) : (
          <NoReport session={session} />
        )}
        <EarlierReports reports={earlier} />
      </Scroller>
      {(latest || isReviewed) && (
        <IfSteering>
          <DecisionBar session={session} />
        </IfSteering>
      )}
    </>
  );
}

function NoReport({ session }: { session: SessionDetail }) {
  const finish = useAct(() => finishSession(session.id));
  if (session.stage === "finished" || session.stage === "done") {
    return (
      <EmptyState icon={ClipboardCheck} title="Finished without a report">
        The Change tab has what it did, and its checks.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={ClipboardCheck}
      title="No report yet"
      action={
        <IfSteering>
          <Button busy={finish.busy} onClick={() => finish.run()}>
            Mark finished
          </Button>
        </IfSteering>
      }
    >
      An agent writes one when it hands its work back. Mark the session finished to run the checks and review
      it without one.
    </EmptyState>
  );
}
