import type { Ended, Event, Waiting } from "@/api/generated";
import { compact, counted, dollars, worded } from "@/lib/format";

// biome-ignore lint/suspicious/noExplicitAny: each type of event has data of its own shape
type Data = Record<string, any>;
/** What happened, and the words that came with it. */
type Told = [what: string, detail?: string | null];

export function endingWords({ how, code, signal }: Ended): string {
  if (how === "exited") return code ? `Exited with status ${code}` : "Exited";
  if (how === "killed") return signal ? `Killed by signal ${signal}` : "Killed";
  return { stopped: "Stopped", idle: "Stopped for being idle", lost: "Lost", failed: "Failed to start" }[how];
}

const WAITS: Record<Waiting["kind"], string> = {
  turn_ended: "Ended its turn",
  permission: "Asked for permission",
  question: "Waited for an answer",
  input: "Waited for input",
  limit: "Hit a usage limit",
  capacity: "Met a model at capacity",
  sign_in: "Needed a sign-in",
  error: "Hit an error",
  trust: "Asked whether its folder is trusted",
  startup: "Was held up as it started",
  first_message: "Did not pick up its task",
};

function activity({ activity, waiting, ended, cleared }: Data): Told {
  if (ended) return [endingWords(ended)];
  if (waiting) return [WAITS[(waiting as Waiting).kind], waiting.reason];
  const what = { starting: "Began to start", working: "Went to work" }[activity as string];
  return [what ?? "Could not be heard", cleared && `Its wait ended: ${cleared}`];
}

const STAGES: Data = { open: "Reopened", finished: "Finished", done: "Marked done", closed: "Closed" };
const DECISIONS: Data = { allow: "Allowed it", always: "Allowed it from now on", deny: "Denied it" };
const RETURNS: Data = { answer: "Answered its report", checks: "Sent it back for failing checks" };

const joined = (...parts: unknown[]) => parts.filter(Boolean).join(" · ");
const parties = ({ worktrees, base }: Data) => [...worktrees, base].filter(Boolean).join(" and ");

const WORDS: Record<string, string | ((data: Data) => Told)> = {
  "session.created": ({ title }) => ["Created the session", title],
  "session.activity": activity,
  "session.control_shared": ({ person }) => [`Shared control with ${person}`],
  "session.control_withdrawn": ({ person }) => [`Ended the control of ${person}`],
  "session.queued": ({ why }) => ["Queued it", why],
  "session.made_way": () => ["Stopped its agent, since another needed the seat"],
  "session.stage": ({ stage }) => [STAGES[stage]],
  "session.answered": ({ decision, text }) => [DECISIONS[decision] ?? "Answered", text],
  "session.archived": ({ archived }) => [archived ? "Archived it" : "Took it out of the archive"],
  "session.conversation": ({ conversation }) => [`${conversation ? "Began" : "Left"} a conversation`],
  "session.workspace": ({ reason }) => [
    reason ? "Was without its workspace" : "Had its workspace back",
    reason,
  ],
  "workspace.opened": "Opened a workspace",
  "workspace.closed": "Closed its workspace",
  "workspace.kept": ({ reason }) => ["Kept its idle workspace open", reason],
  "workspace.lost": ({ reason }) => ["Lost its workspace", reason],
  "workspace.unreachable": ({ reason }) => ["Could not reach its workspace", reason],
  "workspace.reached": "Reached its workspace again",
  "workspace.abandoned": ({ reason }) => ["Gave up on its workspace", reason],
  "session.deleted": "Deleted the session",
  "session.returned": "Brought the session back",
  "session.moved": ({ path }) => ["Moved to another folder", path],
  "session.handed_over": ({ account }) => ["Handed the conversation over", account],
  "session.harness": ({ harness, before }) => [`Moved it from ${before} to ${harness}`],
  "session.image": ({ caption }) => ["Attached an image", caption],
  "session.interrupted": "Interrupted its turn",
  "session.mode": ({ mode }) => [`Moved it to a ${mode === "chat" ? "conversation" : "terminal"}`],
  "session.model": ({ model, effort }) => ["Named its model", joined(model, effort)],
  "session.options": ({ model, effort, approvals, readonly }) => [
    "Changed its options",
    joined(model, effort, approvals, readonly ? "Readonly" : "Edit"),
  ],
  "session.picked_up": "Picked up its task",
  "session.progress": ({ kind, message, plan }) => [
    kind === "progress" ? "Told of progress" : "Raised a concern",
    message || plan,
  ],
  "session.renamed": ({ title }) => ["Renamed it", title],
  "session.reported": ({ outcome }) => ["Handed back a report", worded(outcome)],
  "session.sent_back": ({ kind, text }) => [RETURNS[kind] ?? "Requested changes", text],
  "session.task": ({ task }) => [`Gave it ${task}`],
  "session.usage": ({ tokens, cost }) => [
    `Has used ${cost === undefined ? `${compact(tokens)} tokens` : dollars(cost)}`,
  ],
  "session.nudged": "Reminded it to hand back",
  "session.retried": ({ retry }) => ["Had it try again", `Retry ${retry}`],
  "session.waited_out": "Had it go on after a usage limit",
  "session.fell_back": ({ agent, before }) => [`Fell back on ${agent}`, `${before} is at its usage limit`],
  "session.fallback_failed": ({ agent, problem }) => [`Could not fall back on ${agent}`, problem],
  "session.left_to_user": ({ problem }) => ["Left it to you", problem],
  "session.halted": ({ problem }) => ["Halted it", problem],
  "session.cut_off": "Stopped it for ignoring an interrupt",
  "session.retired": "Stopped it for staying busy after it had handed back",
  "session.released": "Ended its halt",
  "quota.changed": ({ agent }) => [`Told of the quota of ${agent}`],
  "scope.written": ({ summary, files }) => [summary, files.slice(0, 10).join(", ")],
  "proposal.stage": ({ stage, problem }) => [
    problem ? `${worded(stage)} stopped short` : `Moved the proposal to “${worded(stage)}”`,
    problem,
  ],
  "proposal.edited": "Edited the restatement",
  "proposal.noted": "Added a note to the plan",
  "proposal.note_edited": "Edited a note",
  "proposal.note_removed": "Deleted a note",
  "proposal.notes_sent": ({ notes }) => [
    notes ? `Submitted ${counted(notes, "note")}` : "Asked for a revision",
  ],
  "proposal.read": "Marked the plan as read",
  "proposal.caught": ({ files }) => ["Caught a change outside the plan", files.join(", ")],
  "proposal.sent_back": "Sent the plan back to be mended",
  "proposal.progress": ({ ticked, steps }) => [`Counted ${ticked} of ${counted(steps, "step")} done`],
  "comparison.picked": ({ letter }) => [`Picked ${letter} in its comparison`],
  "comparison.reopened": "Took the pick back",
  "question.asked": ({ text }) => ["Asked a question", text],
  "question.answered": ({ answer }) => ["Answered its question", answer],
  "question.expired": "Its question expired",
  "request.raised": ({ kind }) => [
    `Asked ${kind === "start_session" ? "to start a session" : "for changes to a task"}`,
  ],
  "request.allowed": "Allowed its request",
  "request.refused": "Denied its request",
  "message.queued": ({ text }) => ["Wrote a message", text],
  "message.edited": ({ text }) => ["Edited a message", text],
  "message.withdrawn": "Withdrew a message",
  "message.delivered": "Delivered a message",
  "message.unconfirmed": "Got no receipt for a message",
  "message.failed": ({ cause }) => ["Could not deliver a message", cause],
  "process.started": ({ kind }) => [`Started the ${kind}`],
  "process.ended": (ended) => ["A process ended", endingWords(ended as Ended)],
  "task.created": ({ task, title }) => [`Created ${task}`, title],
  "task.changed": ({ task }) => [`Edited ${task}`],
  "task.marked": ({ task, autopilot }) => [
    `${autopilot ? "Gave" : "Took"} ${task} ${autopilot ? "to" : "from"} autopilot`,
  ],
  "task.unstarted": ({ task, problem }) => [`Could not start ${task}`, problem],
  "task.connected": ({ task, after }) => [`Made ${task} wait for ${after}`],
  "task.disconnected": ({ task, after }) => [`Freed ${task} from ${after}`],
  "task.ready": ({ task }) => [`${task} became ready`],
  "task.status": ({ task, status }) => [`Moved ${task} to “${worded(status)}”`],
  "checkpoint.taken": ({ checkpoint }) => [`Took checkpoint ${checkpoint}`],
  "checkpoint.failed": ({ cause }) => ["Could not take a checkpoint", cause],
  "setup.running": "Began the set-up",
  "setup.passed": "Set the worktree up",
  "setup.failed": "The set-up failed",
  "setup.skipped": "Skipped the set-up",
  "checks.started": "Started the checks",
  "checks.progress": ({ check, state }) => [`Check ${state}`, check],
  "checks.finished": ({ verdict }) => [verdict === "none" ? "Found no checks" : `The checks ${verdict}`],
  "comment.added": "Added a comment",
  "comment.edited": "Edited a comment",
  "comment.state": ({ state }) => [`Marked a comment ${state}`],
  "comments.sent": ({ comments }) => [`Sent ${counted(comments.length, "comment")}`],
  "conflict.found": (data) => [`Foresaw a conflict between ${parties(data)}`, data.files.join(", ")],
  "conflict.cleared": (data) => [`${parties(data)} no longer conflict`],
  "landing.changed": ({ state, reason }) => [`Landing: ${worded(state).toLowerCase()}`, reason],
  "pull_request.opened": ({ number }) => [`Opened pull request #${number}`],
  "pull_request.merged": ({ number }) => [`Pull request #${number} was merged`],
  "worktree.created": ({ name }) => [`Made the worktree ${name}`],
  "worktree.removed": ({ name }) => [`Removed the worktree ${name}`],
  "worktree.returned": ({ name }) => [`Brought back the worktree ${name}`],
  "worktree.restored": ({ checkpoint }) => [`Restored checkpoint ${checkpoint}`],
  "worktree.updated": ({ source }) => [`Merged ${source} in`],
  "chain.changed": ({ snag }) => (snag ? ["Held up in its chain", snag] : ["Went on along its chain"]),
  "worktree.pushed": ({ branch }) => [`Pushed ${branch}`],
  "inbox.notified": ({ headline }) => ["Notified you", headline],
  "inbox.not_notified": ({ headline }) => ["Left out a notification", headline],
  "inbox.dismissed": "Dismissed it from the inbox",
  "inbox.snoozed": "Snoozed it in the inbox",
  "inbox.restored": "Put it back in the inbox",
};

/** An event with no words of its own goes by its type: `trust.file_changed` is "Trust file changed". */
export function eventWords({ type, data }: Event): Told {
  const words = WORDS[type] ?? worded(type.replace(".", " "));
  return typeof words === "string" ? [words] : words(data);
}

const BOOKKEEPING =
  /^(session\.(usage|conversation)|quota\.changed|checkpoint\.taken|checks\.progress|message\.(sending|delivered)|change\.\w+|inbox\.\w*notified)$/;

export function isBookkeeping({ type }: Event): boolean {
  return BOOKKEEPING.test(type);
}
