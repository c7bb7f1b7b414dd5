import {
  CircleCheck,
  CircleX,
  GitMerge,
  GitPullRequest,
  GitPullRequestClosed,
  GitPullRequestDraft,
  LoaderCircle,
  type LucideIcon,
  RefreshCw,
  Send,
} from "lucide-react";
import { type CiJob, type PullRequest, refreshPullRequest, sendPullRequestFeedback } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { counted, worded } from "@/lib/format";
import { tellNotices, useAct } from "@/lib/useAct";
import { Badge, type Tone } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { ExternalLink } from "@/ui/ExternalLink";
import { Rows, Section } from "@/ui/Page";
import { toast } from "@/ui/toast";
import styles from "./Landing.module.css";

const LOOKS: Record<PullRequest["state"] | "draft" | CiJob["state"], [Tone, LucideIcon]> = {
  open: ["good", GitPullRequest],
  draft: ["neutral", GitPullRequestDraft],
  merged: ["landed", GitMerge],
  closed: ["bad", GitPullRequestClosed],
  running: ["working", LoaderCircle],
  passed: ["good", CircleCheck],
  failed: ["bad", CircleX],
};

function State({ of, bare, children }: { of: keyof typeof LOOKS; bare?: boolean; children: string }) {
  const [tone, icon] = LOOKS[of];
  return (
    <Badge tone={tone} icon={icon} bare={bare}>
      {children}
    </Badge>
  );
}

export function PullRequestBadge({ request, bare }: { request: PullRequest; bare?: boolean }) {
  const state = request.state === "open" && request.draft ? "draft" : request.state;
  return <State of={state} bare={bare}>{`#${request.number} ${state}`}</State>;
}

export function PullRequestSection({ worktreeId, request }: { worktreeId: string; request: PullRequest }) {
  const { ci, review, jobs, pending_comments: pending } = request;
  const ask = useAct(() => refreshPullRequest(worktreeId, {}));
  const send = useAct(async () => {
    tellNotices((await sendPullRequestFeedback(worktreeId, {})).notices);
    toast("Sent to the agent");
  });
  const feedback = [ci === "failed" && "the CI failure", pending > 0 && counted(pending, "comment")].filter(
    Boolean,
  );
  return (
    <Section
      title="Pull request"
      actions={
        <Button small icon={RefreshCw} busy={ask.busy} onClick={() => ask.run()}>
          Refresh
        </Button>
      }
    >
      <p className={styles.title}>
        <ExternalLink href={request.url}>{request.title}</ExternalLink>
      </p>
      <p className={styles.states}>
        <PullRequestBadge request={request} />
        {ci !== "none" && <State of={ci}>{`CI ${ci}`}</State>}
        {review !== "none" && (
          <State of={review === "approved" ? "passed" : "failed"}>{worded(review)}</State>
        )}
      </p>
      {request.problem && <Callout text={request.problem} />}
      <Rows label="CI jobs">
        {jobs.map((job, place) => (
          <li key={String(place)} className={styles.job}>
            <div>
              <ExternalLink href={job.url}>{job.name}</ExternalLink>
              <p className="muted">{job.summary}</p>
            </div>
            <State bare of={job.state}>
              {worded(job.state)}
            </State>
          </li>
        ))}
      </Rows>
      {pending > 0 && <p className="muted">Anyone who may comment wrote its comments, so read them first.</p>}
      {feedback.length > 0 && (
        <IfOwning>
          <Button icon={Send} busy={send.busy} onClick={() => send.run()}>
            Send {feedback.join(" and ")}
          </Button>
        </IfOwning>
      )}
    </Section>
  );
}
