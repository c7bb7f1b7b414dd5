import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import {
  ArchiveRestore,
  GitMerge,
  Lightbulb,
  type LucideIcon,
  MessageSquare,
  Play,
  Plug,
  Scale,
  ScanEye,
  SquareTerminal,
  TriangleAlert,
} from "lucide-react";
import { type Card, type CardType, unarchiveSession } from "@/api/generated";
import { Answer, isAnswerable } from "@/features/answering/Answer";
import { StartNowButton } from "@/features/autopilot/Queued";
import { LandButton } from "@/features/landing/LandButton";
import { useRights } from "@/features/people/rights";
import { NextMove, StepsDone } from "@/features/proposal/NextMove";
import { archiveWithUndo, archivingWords } from "@/features/session/archiving";
import { toComparison, toSession } from "@/lib/address";
import { counted } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { Button, buttonClass, IconButton } from "@/ui/Button";
import { ChecksBadge, LineCounts, Progress } from "@/ui/Work";
import styles from "./CardParts.module.css";

export type CardProps = { card: Card; isOpen: boolean };
type Props = { card: Card };

const TYPES: Record<CardType, [LucideIcon, string]> = {
  chat: [MessageSquare, "Conversation"],
  terminal: [SquareTerminal, "Terminal"],
  command: [Play, "Command"],
  reviewer: [ScanEye, "Reviewer"],
  proposal: [Lightbulb, "Proposal"],
  outside: [Plug, "Runs outside roost"],
};

export function TypeIcon({ card }: Props) {
  const [Icon, label] = TYPES[card.type];
  return (
    <span role="img" aria-label={label} title={label} className={styles.type}>
      <Icon />
    </span>
  );
}

/** It covers its whole card, but for the buttons. */
export function TitleLink({ card, isOpen, className }: CardProps & { className?: string }) {
  return (
    <Link
      {...toSession(card.id)}
      data-card={card.id}
      data-open={isOpen}
      className={clsx(styles.title, className)}
    >
      {card.title}
    </Link>
  );
}

export function Plan({ card: { plan, proposal } }: Props) {
  if (proposal) return <StepsDone progress={proposal} />;
  return plan && <Progress done={plan.done} total={plan.total} label="Plan" />;
}

export function Size({ card: { size } }: Props) {
  return (
    size && (
      <span className={styles.size}>
        <span className="visually-hidden">{counted(size.files, "file")}: </span>
        <LineCounts added={size.added} removed={size.removed} />
      </span>
    )
  );
}

/** Where its change stands: the checks, any conflict, and whether it has landed. */
export function Standing({ card, brief }: Props & { brief?: boolean }) {
  const isInItsBadge =
    (card.badge.kind === "checking" && card.checks === "running") ||
    (card.item?.kind === "checks" && card.lane === "review" && card.checks === "failed");
  const others = card.conflicts.flatMap(
    ({ base, worktrees }) => base ?? worktrees.filter((name) => name !== card.worktree),
  );
  return (
    <>
      {card.checks !== "none" && !isInItsBadge && <ChecksBadge bare checks={card.checks} />}
      {card.landed && (
        <Badge bare tone="landed" icon={GitMerge}>
          Landed
        </Badge>
      )}
      {others.length > 0 && (
        <Badge bare tone="bad" icon={TriangleAlert}>
          {brief
            ? "Conflict"
            : `Conflicts with ${others.length > 2 ? counted(others.length, "other") : others.join(" and ")}`}
        </Badge>
      )}
    </>
  );
}

/** Nobody may allow what a card has no room to show. */
const [MOST_CHARACTERS, MOST_LINES] = [280, 5];

function answerableItem({ item }: Card) {
  const fits = item && item.reason.length <= MOST_CHARACTERS && item.reason.split("\n").length <= MOST_LINES;
  return fits && isAnswerable(item.kind) ? item : undefined;
}

/** Its line of text, unless it shows a question in full. Agents write Markdown, but a command stays as it is. */
export function lineOf(card: Card): string | undefined {
  const line = card.line ?? (card.in_turn ? card.plan?.step : null);
  if (!line || answerableItem(card)) return undefined;
  return card.item?.kind === "permission"
    ? line
    : line.replace(/^#+ /, "").replace(/(\*\*|`)(\S.*?)\1/g, "$2");
}

/** What it asks, in full, with the means to answer. */
export function Asking({ card, className }: Props & { className?: string }) {
  const item = answerableItem(card);
  return (
    item && (
      <div className={clsx(styles.asking, className)}>
        <p data-kind={item.kind}>{item.reason}</p>
        <Answer key={item.id} brief item={item.id} kind={item.kind} choices={item.choices} />
      </div>
    )
  );
}

/** Start now, a proposal's next move, a pick or Land for work that waits for review, or Bring back. */
export function NextStep({ card }: Props) {
  const bringBack = useAct(() => unarchiveSession(card.id));
  const { proposal } = card;
  if (!useRights().steers) return null;
  if (card.queued) {
    return (
      <span className={styles.raised}>
        <StartNowButton sessionId={card.id} />
      </span>
    );
  }
  const isToLand = proposal?.stage === "archived" && card.item?.kind === "proposal";
  if (isToLand || (proposal && card.lane !== "archived")) {
    return <span className={styles.raised}>{!card.in_turn && <NextMove id={card.id} />}</span>;
  }
  if (card.lane === "archived") {
    return (
      <span className={styles.raised}>
        <Button
          small
          variant="ghost"
          icon={ArchiveRestore}
          busy={bringBack.busy}
          onClick={() => bringBack.run()}
        >
          Bring back
        </Button>
      </span>
    );
  }
  if (card.lane === "review" && card.contends_in) {
    return (
      <span className={styles.raised}>
        <Link {...toComparison(card.contends_in)} className={buttonClass("plain", true)}>
          <Scale /> Pick one
        </Link>
      </span>
    );
  }
  if (card.lane !== "review" || !card.size || card.landed || card.checks === "failed") return null;
  return (
    <span className={styles.raised}>
      <LandButton small worktreeId={card.worktree_id} />
    </span>
  );
}

export function ArchiveButton({ card, className }: Props & { className?: string }) {
  const archive = useAct(() => archiveWithUndo({ ...card, isLive: card.live }, "Its worktree stays."));
  const isAtWork = card.in_turn || (card.live && card.type === "command");
  if (!useRights().steers || card.lane === "archived" || isAtWork) return null;
  const { label, icon } = archivingWords(card);
  return (
    <IconButton
      small
      label={`${label} #${card.number}`}
      icon={icon}
      className={clsx(styles.archive, className)}
      busy={archive.busy}
      onClick={() => archive.run()}
    />
  );
}
