import type { Checkpoint, Turn } from "@/api/generated";

const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

const REASONS: Record<Checkpoint["reason"], string> = {
  launch: "at a launch",
  turn: "after a turn",
  change: "after an edit",
  exit: "at an exit",
  before: "before a restore or update",
  restore: "after a restore",
  update: "after an update",
  aside: "kept aside, from a workspace that was given up on",
};

/** Newest first. */
export function CheckpointOptions({ checkpoints, turns }: { checkpoints: Checkpoint[]; turns: Turn[] }) {
  const ending = new Map(turns.map(({ checkpoint, number, ended_at }) => [ended_at && checkpoint, number]));
  return checkpoints
    .toSorted((one, other) => other.id.localeCompare(one.id, "en", { numeric: true }))
    .map(({ id, reason, created_at }) => (
      <option key={id} value={id}>
        {id} · {ending.has(id) ? `after turn ${ending.get(id)}` : REASONS[reason]} ·{" "}
        {WHEN.format(new Date(created_at))}
      </option>
    ));
}
