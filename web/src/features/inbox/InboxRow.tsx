import { Link, useNavigate } from "@tanstack/react-router";
import { ArrowUpRight, Check } from "lucide-react";
import { useId, useState } from "react";
import { type Item, useGetWorktree } from "@/api/generated";
import { useActions } from "@/lib/actions";
import { toComparison, toSession, toSettings, useProject } from "@/lib/address";
import { moment } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Byline } from "@/ui/Byline";
import { Sentence } from "@/ui/Sentence";
import { Ago, Remaining } from "@/ui/Time";
import styles from "./InboxRow.module.css";
import { isSnoozed, KINDS } from "./kinds";
import { PutAside } from "./PutAside";
import { Remedy } from "./Remedy";
import { Said } from "./Said";
import type { Row } from "./useSteadyRows";

type Props = {
  row: Row;
  isChosen: boolean;
  onChoose: () => void;
  /** The user has dealt with it here. */
  onSettled: () => void;
};

function useDestination(item: Item) {
  const { data: worktree } = useGetWorktree(item.worktree_id ?? "", {
    query: { enabled: Boolean(item.worktree_id && !item.session) },
  });
  const session = item.session ?? worktree?.sessions[0];
  if (session) return toSession(session, KINDS[item.kind].tab);
  if (item.comparison) return toComparison(item.comparison);
  if (item.kind === "project_file") return toSettings("projects");
  return { to: item.task ? "/tasks" : "/worktrees" } as const;
}

export function InboxRow({ row: { item, isGone, moves }, isChosen, onChoose, onSettled }: Props) {
  const { word, icon: Icon, tone } = KINDS[item.kind];
  const [outcome, setOutcome] = useState<string>();
  const [movesSeen, setMovesSeen] = useState(0);
  const [name, navigate, destination, project] = [useId(), useNavigate(), useDestination(item), useProject()];
  const keyed = isChosen && !isGone;

  useActions("Inbox", [
    keyed && { label: "Open", icon: ArrowUpRight, keys: "Enter", run: () => navigate(destination) },
  ]);

  function settle(how: string) {
    setOutcome(how);
    onSettled();
  }

  return (
    <article
      id={`item-${item.id}`}
      tabIndex={-1}
      aria-labelledby={name}
      aria-current={isChosen}
      className={styles.row}
      data-tone={isGone ? "neutral" : tone}
      data-gone={isGone}
      data-moved={moves > movesSeen}
      onAnimationEnd={({ target, currentTarget }) => target === currentTarget && setMovesSeen(moves)}
      onPointerDown={onChoose}
      onFocus={onChoose}
    >
      <span className={styles.emblem}>
        <Icon />
      </span>
      <header>
        <h2 id={name}>
          <Link {...destination}>{item.kind === "request" ? item.headline : item.title}</Link>
        </h2>
        <Byline>
          <b>{word}</b>
          {[
            ...(item.kind === "finished" ? item.headline.split(" is finished · ").slice(1, 2) : []),
            ...(item.kind === "proposal" || item.kind === "stage"
              ? item.headline.split(" · ").slice(-1)
              : []),
            !project && item.project,
            item.task ?? (item.number && `#${item.number}`),
          ].map((part, place) => part && <span key={String(place)}>{part}</span>)}
          <span>
            <Ago at={item.since} />
          </span>
        </Byline>
      </header>
      <div className={styles.aside}>
        <PutAside item={item} keyed={keyed} onSettled={settle} />
      </div>
      <div className={styles.body}>
        <Reason item={item} />
        <div className={styles.remedy}>
          <div className={styles.controls}>
            <Remedy item={item} keyed={keyed} onSettled={settle} />
          </div>
          {isGone && (
            <Badge bare role="status" icon={Check} className={styles.outcome}>
              {outcome ?? "No longer needs you"}
            </Badge>
          )}
        </div>
      </div>
    </article>
  );
}

function Reason({ item }: { item: Item }) {
  const { kind, reason, resets_at, snoozed_until } = item;
  return (
    <>
      {kind === "permission" ? (
        <pre>{reason}</pre>
      ) : kind === "turn_ended" || kind === "finished" || kind === "note" ? (
        <Said text={reason} />
      ) : (
        // What is being asked is never cut short.
        <p className={kind === "question" || kind === "request" ? styles.asked : styles.told}>
          <Sentence text={reason} />
        </p>
      )}
      {resets_at && (
        <p className="muted">
          It resets in <Remaining until={resets_at} />.
        </p>
      )}
      {item.dismissed && <p className="muted">Dismissed</p>}
      {snoozed_until && isSnoozed(item) && <p className="muted">Snoozed until {moment(snoozed_until)}</p>}
    </>
  );
}
