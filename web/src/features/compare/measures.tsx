import { Link } from "@tanstack/react-router";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import type { Comparison, Contender, Session } from "@/api/generated";
import { ResultBadge } from "@/features/checks/CheckResults";
import { ClaimBadge } from "@/features/report/Judgement";
import { figure, NOT_REPORTED } from "@/features/usage/figures";
import { toSession } from "@/lib/address";
import { counted, duration } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Sentence } from "@/ui/Sentence";
import { StatusBadge } from "@/ui/StatusBadge";
import { ChecksBadge, LineCounts } from "@/ui/Work";
import styles from "./SideBySide.module.css";

type Started = Contender & { session: Session };

/** One thing that the contenders are compared by. `about` is the text of a Done-when item. */
export type Measure = { name: string; about?: string; of: (contender: Started) => ReactNode };

const muted = (text: string) => <span className="muted">{text}</span>;

function status({ session: { badge, waiting, stage } }: Started) {
  return (
    <>
      <StatusBadge badge={badge} bare />
      {waiting && stage === "open" && <p className={styles.said}>{waiting.reason}</p>}
    </>
  );
}

function checks({ checks, check_run }: Started) {
  const failed = check_run?.results.filter(({ state }) => state === "failed") ?? [];
  const remarks = [...failed.map(({ name, why }) => `${name} ${why}`), ...(check_run?.warnings ?? [])];
  return (
    <>
      <ChecksBadge checks={checks} bare />
      {remarks.map((remark) => (
        <p key={remark} className={styles.remark}>
          <Sentence text={remark} />
        </p>
      ))}
    </>
  );
}

/** Once its work is back with the agent, the last report tells of other files than these. */
function standingReport({ report, stage }: Session) {
  return stage === "open" ? null : report;
}

function claim({ session }: Started) {
  const report = standingReport(session);
  if (!report) return muted(session.report ? "Sent back, and no new report" : "No report");
  return (
    <>
      <ClaimBadge claim={report.outcome} bare />
      <Link {...toSession(session.id, "report")} className={styles.said}>
        {report.summary}
      </Link>
    </>
  );
}

function item(text: string, { session, checks, check_run }: Started) {
  const verdict = standingReport(session)?.criteria.find((each) => each.text === text)?.verdict;
  const proof = check_run?.results.find((result) => result.item === text)?.state;
  if (!verdict && !proof) return muted("No verdict");
  return (
    <div className={styles.verdicts}>
      {verdict && (
        <span>
          {muted("Claim")} <ClaimBadge claim={verdict} bare />
        </span>
      )}
      {proof && (
        <span>
          {muted("Proof")}
          {proof === "passed" && checks === "stale" ? (
            <Badge bare icon={History}>
              Stale
            </Badge>
          ) : (
            <ResultBadge state={proof} />
          )}
        </span>
      )}
    </div>
  );
}

function change({ size, session }: Started) {
  if (!size) return muted("Not known");
  return (
    <Link {...toSession(session.id, "change")} className={styles.size}>
      {counted(size.files, "file")} <LineCounts added={size.added} removed={size.removed} />
    </Link>
  );
}

function reported(value: number | null, worded: (value: number) => string) {
  return value === null ? muted(NOT_REPORTED) : worded(value);
}

export function measuresOf({ done_when }: Comparison): Measure[] {
  return [
    { name: "Status", of: status },
    { name: "roost's checks", of: checks },
    { name: "The agent's claim", of: claim },
    ...done_when.map((about, place) => ({
      name: `Done when ${place + 1}`,
      about,
      of: (contender: Started) => item(about, contender),
    })),
    { name: "Change", of: change },
    { name: "Time", of: ({ session }) => reported(session.usage.working_seconds, duration) },
    { name: "Tokens", of: ({ session }) => reported(session.usage.tokens, (n) => figure("tokens", n)) },
    { name: "Cost", of: ({ session }) => reported(session.usage.cost, (n) => figure("cost", n)) },
  ];
}
