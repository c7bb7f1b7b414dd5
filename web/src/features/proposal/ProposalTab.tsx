import { useEffect, useRef } from "react";
import type { Proposal, SessionDetail } from "@/api/generated";
import { IfSteering } from "@/features/people/rights";
import { useParam } from "@/lib/address";
import { Segmented } from "@/ui/Field";
import { Loaded } from "@/ui/States";
import { Checklist } from "./Checklist";
import { Idea } from "./Idea";
import { MoveBar } from "./MoveBar";
import styles from "./ProposalTab.module.css";
import { Comparison } from "./plan/Comparison";
import { NoteList } from "./plan/NoteList";
import { pendingNotes } from "./plan/notes";
import { PlanView } from "./plan/PlanView";
import { usePlan, useProposal } from "./queries";
import { Standing } from "./Standing";
import { Stepper } from "./Stepper";
import { hasReached } from "./stages";

export function ProposalTab({ session }: { session: SessionDetail }) {
  return (
    <Loaded query={useProposal(session.id)} label="the proposal">
      {(proposal) => (
        <>
          <Stepper progress={proposal} />
          <Views proposal={proposal} session={session} />
          <IfSteering>
            <MoveBar key={proposal.stage} proposal={proposal} />
          </IfSteering>
        </>
      )}
    </Loaded>
  );
}

function Views({ proposal, session }: { proposal: Proposal; session: SessionDetail }) {
  const [asked, setView] = useParam("view");
  const [since] = useParam("since");
  const plan = usePlan(proposal, since);
  // A move out of Reviewing leads to what it brings: the revised plan, or the steps.
  const wasReviewing = useRef(false);
  useEffect(() => {
    if (wasReviewing.current && proposal.stage !== "reviewing") setView(undefined);
    wasReviewing.current = proposal.stage === "reviewing";
  }, [proposal.stage, setView]);
  const isSettled = hasReached(proposal, "executing");
  // A first plan that is refused is shown too, for its faults.
  const hasPlan = proposal.rounds.length > 0 || Boolean(proposal.problem && plan.data?.files.length);
  const unsent = pendingNotes(proposal).length;
  const views = [
    isSettled && { value: "steps", label: "Steps" },
    hasPlan && { value: "plan", label: "Plan" },
    hasPlan && !isSettled && plan.data?.since && { value: "diff", label: "Diff" },
    proposal.rounds.length > 0 && { value: "notes", label: unsent ? `Notes ${unsent}` : "Notes" },
    { value: "idea", label: "Idea" },
  ].filter((each) => !!each);
  const view = (views.find(({ value }) => value === asked) ?? views[0])?.value ?? "idea";
  const isPlan = view === "plan" || view === "diff";

  return (
    <div className={styles.views}>
      {views.length > 1 && (
        <div className={styles.toolbar}>
          <Segmented
            label="View"
            value={view}
            options={views}
            onChange={(next) => setView(next === views[0]?.value ? undefined : next)}
          />
          {isPlan && !isSettled && <Comparison proposal={proposal} plan={plan.data} />}
        </div>
      )}
      <Standing proposal={proposal} session={session} />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section key={view} aria-label="Proposal" tabIndex={0} className={styles.scroller}>
        <div className={styles.column} data-view={view}>
          {view === "idea" && <Idea proposal={proposal} />}
          {view === "notes" && <NoteList proposal={proposal} />}
          {(isPlan || view === "steps") && (
            <Loaded query={plan} label="the plan">
              {(read) =>
                isPlan ? (
                  <PlanView proposal={proposal} plan={read} asDiff={view === "diff"} compares={!isSettled} />
                ) : (
                  <Checklist proposal={proposal} sections={read.sections} />
                )
              }
            </Loaded>
          )}
        </div>
      </section>
    </div>
  );
}
