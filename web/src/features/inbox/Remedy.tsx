import { useNavigate } from "@tanstack/react-router";
import {
  AppWindow,
  FileCog,
  FileDiff,
  GitMerge,
  Play,
  RotateCw,
  Send,
  SquareTerminal,
  Stethoscope,
} from "lucide-react";
import { type ComponentType, useState } from "react";
import {
  type Item,
  putAside,
  resumeSession,
  sendMessage,
  switchAutopilot,
  useGetWorktree,
} from "@/api/generated";
import { useSession } from "@/api/session";
import { Answer } from "@/features/answering/Answer";
import { resumeWithCare } from "@/features/elsewhere/resuming";
import { LandButton } from "@/features/landing/LandButton";
import { bringUpToDate } from "@/features/landing/update";
import { openAgain } from "@/features/opening/open";
import { TrustDialog } from "@/features/projects/TrustDialog";
import { tellToGoOn } from "@/features/session/goOn";
import { sendFeedback } from "@/features/worktrees/actions";
import { toSession, toSettings } from "@/lib/address";
import { tellNotices } from "@/lib/useAct";
import { ExternalLink } from "@/ui/ExternalLink";
import { Compared } from "./Compared";
import { HandedBack } from "./HandedBack";
import { NotSetUp } from "./NotSetUp";
import { Look, type Offer, Offers, type RowProps } from "./Offers";
import { Proposed } from "./Proposed";

export async function resume(item: Item): Promise<void> {
  tellNotices((await resumeSession(item.session ?? "", { foreground: false })).notices);
}

function Asked({ item, keyed, onSettled }: RowProps) {
  return (
    <Answer item={item.id} kind={item.kind} choices={item.choices} keyed={keyed} onAnswered={onSettled} />
  );
}

function Resting(props: RowProps) {
  return <Offers {...props} replies />;
}

function TurnFailed(props: RowProps) {
  const { session, attachable } = props.item;
  const work = () => tellToGoOn(session ?? "", "Continue.", attachable);
  return (
    <Offers
      {...props}
      replies={attachable}
      main={{ label: "Tell it to continue", icon: RotateCw, work, outcome: "Sent" }}
    />
  );
}

function Ended(props: RowProps) {
  const { item } = props;
  return (
    <Offers {...props} main={{ label: "Resume", icon: Play, work: () => resume(item), outcome: "Resumed" }}>
      {item.kind === "exited" && (
        <Look session={item.session} tab="terminal">
          See its last screen
        </Look>
      )}
    </Offers>
  );
}

/** Resuming one that is out of reach asks first, and the user may decline. */
function WithoutWorkspace(props: RowProps) {
  const work = () => resumeWithCare(props.item.session ?? "");
  return <Offers {...props} main={{ label: "Resume", icon: Play, work }} />;
}

/** A dialog of the harness's own, which only its terminal can answer. A chat has no terminal. */
function HeldUp(props: RowProps) {
  const { item } = props;
  const navigate = useNavigate();
  const { data: session } = useSession(item.session ?? "");
  if (!session) return <Offers {...props} />;
  if (session.app)
    return (
      <Offers
        {...props}
        main={{ label: `Open in ${session.app}`, icon: AppWindow, work: () => openAgain(session.id) }}
      />
    );
  if (!item.attachable) return <Ended {...props} />;
  if (session.mode === "chat")
    return item.kind === "sign_in" ? <TurnFailed {...props} /> : <Resting {...props} />;
  const work = () => navigate(toSession(item.session ?? "", "terminal"));
  const replies = item.kind === "sign_in" || item.kind === "first_message";
  return (
    <Offers {...props} replies={replies} main={{ label: "Open its terminal", icon: SquareTerminal, work }} />
  );
}

function MissedMessage(props: RowProps) {
  const { id, session } = props.item;
  const message = useSession(session ?? "").data?.messages.find(({ number }) => id.endsWith(`-m${number}`));
  async function work() {
    await sendMessage(session ?? "", { text: message?.text ?? "" });
    await putAside({ reference: id });
  }
  const main =
    message?.images.length === 0 ? { label: "Send it again", icon: Send, work, outcome: "Sent" } : undefined;
  return (
    <Offers {...props} main={main}>
      <Look session={session} tab="conversation">
        See what it heard
      </Look>
    </Offers>
  );
}

function updating({ worktree_id }: Item): Offer {
  const work = () => bringUpToDate(worktree_id ?? "");
  return { label: "Update from its base", icon: GitMerge, work };
}

function NotLanded(props: RowProps) {
  return (
    <Offers {...props} main={updating(props.item)}>
      <LandButton worktreeId={props.item.worktree_id ?? ""} />
    </Offers>
  );
}

function HeldUpInItsChain(props: RowProps) {
  return <Offers {...props} main={{ ...updating(props.item), label: "Bring it up to date" }} />;
}

function Conflicting(props: RowProps) {
  const { item } = props;
  const { data: worktree } = useGetWorktree(item.worktree_id ?? "");
  const navigate = useNavigate();
  const session = worktree?.sessions[0];
  const conflict = worktree?.conflicts.find(({ id }) => id === item.id);
  // Between two worktrees there is nothing to merge until one of them has landed.
  const [isWithBase, setWithBase] = useState(false);
  if (conflict?.base && !isWithBase) setWithBase(true);
  const work = () => navigate(session ? toSession(session, "change") : { to: "/worktrees" });
  return (
    <Offers
      {...props}
      main={isWithBase ? updating(item) : { label: "See the change", icon: FileDiff, work }}
    />
  );
}

function PullRequestFeedback(props: RowProps) {
  const worktreeId = props.item.worktree_id ?? "";
  const pull = useGetWorktree(worktreeId).data?.pull_request;
  const work = () => sendFeedback(worktreeId);
  return (
    <Offers {...props} main={{ label: "Send it to the agent", icon: Send, work }}>
      {pull && <ExternalLink href={pull.url}>Pull request #{pull.number}</ExternalLink>}
    </Offers>
  );
}

function ProjectFile(props: RowProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <Offers {...props} main={{ label: "Read roost.toml", icon: FileCog, work: () => setOpen(true) }}>
      <TrustDialog project={props.item.project} open={isOpen} onClose={() => setOpen(false)} />
    </Offers>
  );
}

function Unstarted(props: RowProps) {
  const work = async () => {
    tellNotices((await switchAutopilot({ on: true, project: props.item.project })).notices);
  };
  return <Offers {...props} main={{ label: "Try again", icon: RotateCw, work }} />;
}

function NotCheckpointed(props: RowProps) {
  const navigate = useNavigate();
  const work = () => navigate(toSettings("doctor"));
  return <Offers {...props} main={{ label: "Look for the cause", icon: Stethoscope, work }} />;
}

function WrittenOutside(props: RowProps) {
  const navigate = useNavigate();
  const work = () => navigate(toSession(props.item.session ?? "", "details"));
  return <Offers {...props} main={{ label: "See the files", icon: FileDiff, work }} />;
}

const REMEDIES: Record<Item["kind"], ComponentType<RowProps>> = {
  permission: Asked,
  question: Asked,
  trust: HeldUp,
  sign_in: HeldUp,
  startup: HeldUp,
  error: TurnFailed,
  stalled: TurnFailed,
  budget: TurnFailed,
  first_message: HeldUp,
  checkpoint: NotCheckpointed,
  setup: NotSetUp,
  unstarted: Unstarted,
  write: WrittenOutside,
  request: Asked,
  stage: Proposed,
  proposal: Proposed,
  checks: HandedBack,
  landing: NotLanded,
  chain: HeldUpInItsChain,
  exited: Ended,
  workspace: WithoutWorkspace,
  lost: Ended,
  message: MissedMessage,
  capacity: TurnFailed,
  limit: TurnFailed,
  ci_failed: PullRequestFeedback,
  changes_requested: PullRequestFeedback,
  finished: HandedBack,
  compared: Compared,
  turn_ended: Resting,
  conflict: Conflicting,
  note: Resting,
  project_file: ProjectFile,
  input: Resting,
};

/** What settles an item of this kind. */
export function Remedy(props: RowProps) {
  const Controls = REMEDIES[props.item.kind];
  return <Controls {...props} />;
}
