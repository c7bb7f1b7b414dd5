import { useNavigate } from "@tanstack/react-router";
import { useRef } from "react";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import type { WorktreeRow } from "@/api/generated";
import { useListPeople } from "@/api/generated";
import { useStanding } from "@/api/me";
import { askToLand } from "@/features/landing/LandButton";
import { useActions } from "@/lib/actions";
import { useParam } from "@/lib/address";
import { actionsFor, canLand, toChange } from "./actions";
import { Row } from "./Row";
import styles from "./Row.module.css";

type Props = { worktrees: WorktreeRow[]; onNearEnd: () => void; onRemove: (worktree: WorktreeRow) => void };

export function WorktreeList({ worktrees, onNearEnd, onRemove }: Props) {
  const list = useRef<VirtualizerHandle>(null);
  const navigate = useNavigate();
  const [selectedId, select] = useParam("worktree");
  const place = worktrees.findIndex(({ id }) => id === selectedId);
  const selected = worktrees[place];
  const change = selected && toChange(selected);

  function move(by: number) {
    const next = Math.max(0, Math.min(place + by, worktrees.length - 1));
    select(worktrees[next]?.id);
    list.current?.scrollToIndex(next, { align: "nearest" });
  }

  const { me } = useStanding();
  const isMine = ({ owner }: WorktreeRow) => !me || owner.id === me.id;
  const { data: people } = useListPeople({ query: { enabled: !worktrees.every(isMine) } });

  /** Of somebody else's, none. But an owner clears away what a removed person has left. */
  function offered(worktree: WorktreeRow) {
    const actions = actionsFor(worktree, onRemove);
    if (isMine(worktree)) return actions;
    const isLeftBehind = people?.some(({ id, removed }) => removed && id === worktree.owner.id);
    return isLeftBehind ? actions.filter((action) => action !== false && action.danger) : [];
  }

  useActions("Worktree", [
    { label: "Next worktree", keys: "j", keyOnly: true, run: () => move(1) },
    { label: "Previous worktree", keys: "k", keyOnly: true, run: () => move(-1) },
    change && {
      label: "Open its change",
      keys: "Enter",
      run: () => navigate(change),
    },
    selected &&
      isMine(selected) &&
      canLand(selected) && { label: "Land", keys: "l", run: () => askToLand(selected.id) },
    ...(selected ? offered(selected) : []),
  ]);

  return (
    <div className={styles.scroller}>
      <Virtualizer ref={list} as="ul" item="li" data={worktrees}>
        {(worktree) => (
          <Row
            key={worktree.id}
            worktree={worktree}
            isSelected={worktree === selected}
            actions={offered(worktree)}
          />
        )}
      </Virtualizer>
      <EndMark onSeen={onNearEnd} />
    </div>
  );
}

function EndMark({ onSeen }: { onSeen: () => void }) {
  function watch(mark: HTMLElement | null) {
    if (!mark) return;
    const observer = new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && onSeen());
    observer.observe(mark);
    return () => observer.disconnect();
  }
  return <div ref={watch} className={styles.end} />;
}
