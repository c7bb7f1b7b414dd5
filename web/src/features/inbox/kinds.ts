import {
  CircleAlert,
  CircleCheck,
  CircleHelp,
  CirclePause,
  CircleX,
  FileCog,
  FolderLock,
  Gauge,
  GitMerge,
  GitPullRequest,
  Hand,
  Hourglass,
  KeyRound,
  Layers,
  Lightbulb,
  type LucideIcon,
  MailQuestion,
  MessageCircle,
  MessageSquareWarning,
  PowerOff,
  SaveOff,
  Scale,
  ShieldAlert,
  Split,
} from "lucide-react";
import type { Item } from "@/api/generated";
import type { SessionTab } from "@/lib/address";
import type { Tone } from "@/ui/Badge";

type Looks = { word: string; icon: LucideIcon; tone: Tone /** Where it is best seen. */; tab?: SessionTab };

export const KINDS: Record<Item["kind"], Looks> = {
  permission: { word: "Needs permission", icon: Hand, tone: "needs-you" },
  question: { word: "Has a question", icon: CircleHelp, tone: "needs-you" },
  trust: { word: "Asks for trust", icon: FolderLock, tone: "needs-you", tab: "terminal" },
  sign_in: { word: "Needs a sign-in", icon: KeyRound, tone: "needs-you", tab: "conversation" },
  startup: { word: "Held up as it starts", icon: CirclePause, tone: "needs-you", tab: "conversation" },
  error: { word: "Hit an error", icon: CircleAlert, tone: "bad" },
  stalled: { word: "Stalled", icon: Hourglass, tone: "bad", tab: "conversation" },
  budget: { word: "Budget reached", icon: Gauge, tone: "needs-you", tab: "conversation" },
  first_message: { word: "Has not begun", icon: CirclePause, tone: "needs-you", tab: "conversation" },
  checkpoint: { word: "Work is not being saved", icon: SaveOff, tone: "bad", tab: "change" },
  setup: { word: "Set-up failed", icon: CircleX, tone: "bad", tab: "details" },
  unstarted: { word: "Could not be started", icon: CircleX, tone: "bad" },
  write: { word: "Read-only files changed", icon: ShieldAlert, tone: "bad", tab: "details" },
  request: { word: "Has a request", icon: Hand, tone: "needs-you" },
  stage: { word: "Stopped short", icon: CircleX, tone: "bad" },
  proposal: { word: "Your move", icon: Lightbulb, tone: "needs-you" },
  checks: { word: "Checks failed", icon: CircleX, tone: "bad", tab: "change" },
  landing: { word: "Not landed", icon: GitMerge, tone: "bad", tab: "change" },
  chain: { word: "Held up in its chain", icon: Layers, tone: "bad", tab: "change" },
  exited: { word: "Ended early", icon: CircleX, tone: "bad", tab: "terminal" },
  workspace: { word: "No workspace", icon: PowerOff, tone: "bad" },
  lost: { word: "Lost", icon: PowerOff, tone: "bad" },
  message: { word: "May have missed a message", icon: MailQuestion, tone: "bad", tab: "conversation" },
  capacity: { word: "Model at capacity", icon: Hourglass, tone: "needs-you" },
  limit: { word: "Usage limit", icon: Gauge, tone: "needs-you" },
  ci_failed: { word: "CI failed", icon: GitPullRequest, tone: "bad", tab: "change" },
  changes_requested: { word: "Changes requested", icon: GitPullRequest, tone: "needs-you", tab: "change" },
  finished: { word: "Finished", icon: CircleCheck, tone: "good" },
  compared: { word: "Ready to compare", icon: Scale, tone: "good" },
  turn_ended: { word: "Turn ended", icon: MessageCircle, tone: "neutral" },
  conflict: { word: "Conflict ahead", icon: Split, tone: "neutral", tab: "change" },
  note: { word: "Note", icon: MessageSquareWarning, tone: "neutral" },
  project_file: { word: "To approve", icon: FileCog, tone: "neutral" },
  input: { word: "Waits for input", icon: MessageCircle, tone: "neutral" },
};

export function isSnoozed({ snoozed_until }: Item): boolean {
  return snoozed_until !== null && Date.parse(snoozed_until) > Date.now();
}

export function isAside(item: Item): boolean {
  return item.dismissed || isSnoozed(item);
}
