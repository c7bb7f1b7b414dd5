import { useNavigate } from "@tanstack/react-router";
import {
  AppWindow,
  ArchiveRestore,
  CircleCheck,
  CircleSlash,
  ClipboardCopy,
  Play,
  Repeat2,
  Square,
  SquareTerminal,
  Trash2,
} from "lucide-react";
import {
  closeSession,
  deleteSession,
  finishSession,
  type Session,
  stopSession,
  unarchiveSession,
} from "@/api/generated";
import { useStanding } from "@/api/me";
import { startNow } from "@/features/autopilot/Queued";
import { resumeWithCare } from "@/features/elsewhere/resuming";
import { openAgain } from "@/features/opening/open";
import { useRights } from "@/features/people/rights";
import { openCodeServer } from "@/features/previews/open";
import type { Action } from "@/lib/actions";
import { counted } from "@/lib/format";
import { useIsPhone } from "@/lib/media";
import { act, offerUndo } from "@/lib/useAct";
import { confirm } from "@/ui/confirm";
import { copy } from "@/ui/copy";
import { toast } from "@/ui/toast";
import { archiveWithUndo, archivingWords } from "./archiving";

/** Not a plain letter: words that were meant for the message box would stop the agent. */
const ARCHIVE_KEY = "Shift+e";

/** What can be done to a session as a whole. Those that make no sense in its state are `false`, and a viewer has none. */
export function useSessionActions(session: Session, onHandOver: () => void) {
  const navigate = useNavigate();
  const { id, number, archived, outside, stage, proposal } = session;
  const { label, icon } = archivingWords(session);
  const isLive = !session.ended && !outside;
  const { steers, owns } = useRights();
  const { ownsTheMachine } = useStanding();
  const isPhone = useIsPhone();
  const inTerminal = isLive ? "Open in a terminal window" : "Resume in terminal";
  const isAtWork = isLive && (session.in_turn || !session.harness);

  async function archive() {
    const body = "It is at work, and that is cut off. Its files and its conversation stay.";
    if (
      isAtWork &&
      !(await confirm({
        title: `Stop and ${label.toLowerCase()} #${number}?`,
        body,
        action: `Stop and ${label.toLowerCase()}`,
        danger: true,
      }))
    )
      return;
    if (isAtWork) await stopSession(id);
    await archiveWithUndo({ id, number, isLive, proposal });
  }

  async function remove() {
    const stops = isLive ? "It is stopped, and its" : "Its";
    const body = `${stops} conversation, reports and logs go. The worktree ${session.worktree} and its files stay.`;
    if (!(await confirm({ title: `Delete #${number}?`, body, action: "Delete", danger: true }))) return;
    if (isLive) await stopSession(id);
    const operation = await deleteSession(id);
    await navigate({ to: "/board" });
    offerUndo(`Deleted #${number}`, operation.number);
  }

  async function stop() {
    const { length } = (await stopSession(id)).services_up;
    if (length)
      toast(`Stopped #${number}`, {
        detail: `${counted(length, "Service keeps", "Services keep")} the workspace up.`,
        action: { label: "Stop Services", run: () => act(() => stopSession(id, { services: true })) },
      });
  }

  const does = (work: () => Promise<unknown>) => () => act(work);
  const actions = {
    archive: archived
      ? {
          label: "Bring back",
          icon: ArchiveRestore,
          keys: ARCHIVE_KEY,
          run: does(() => unarchiveSession(id)),
        }
      : { label, icon, keys: ARCHIVE_KEY, run: does(archive) },
    remove: { label: "Delete", icon: Trash2, danger: true, run: does(remove) },
    startNow: session.queued && { label: "Start now", icon: Play, run: does(() => startNow(id)) },
    stop: (isLive || !!session.next_step) && { label: "Stop", icon: Square, run: does(stop) },
    resume: (!isLive || !!session.trouble) &&
      (!outside || !!session.harness) && {
        label: isLive ? "Resume in a new workspace…" : session.harness ? "Resume" : "Run again",
        icon: Play,
        run: does(() => resumeWithCare(id)),
      },
    // It would open on the computer, which one who holds a phone doesn't see.
    open: !isPhone &&
      ownsTheMachine &&
      (!outside || !!session.app) && {
        label: session.app
          ? `${session.waiting?.kind === "first_message" ? "Open" : "New conversation"} in ${session.app}`
          : inTerminal,
        icon: AppWindow,
        run: does(() => openAgain(id)),
      },
    handOver: !outside &&
      !!session.harness && { label: "Resume with another harness…", icon: Repeat2, run: onHandOver },
    finish: stage === "open" && {
      label: "Mark finished",
      icon: CircleCheck,
      run: does(() => finishSession(id)),
    },
    close: (stage === "open" || stage === "finished") && {
      label: "Close",
      icon: CircleSlash,
      run: does(() => closeSession(id)),
    },
    edit: owns && openCodeServer(session.worktree_id),
    copyPath: { label: "Copy its folder's path", icon: ClipboardCopy, run: () => copy(session.path) },
    copyAttach: !outside && {
      label: "Copy the command to join it",
      icon: SquareTerminal,
      run: () => copy(`roost rejoin ${number}`),
    },
  } satisfies Record<string, Action | false>;
  return (steers ? actions : {}) as Partial<typeof actions>;
}
