import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleX,
  History,
  LoaderCircle,
  type LucideIcon,
} from "lucide-react";
import type { Step, WorktreeChecks } from "@/api/generated";
import { Badge, type Tone } from "./Badge";
import { Sentence } from "./Sentence";
import styles from "./Work.module.css";

const CHECKS: Record<WorktreeChecks, [Tone, LucideIcon, string]> = {
  none: ["neutral", CircleDashed, "No checks"],
  running: ["working", LoaderCircle, "Checks running"],
  passed: ["good", CircleCheck, "Checks passed"],
  failed: ["bad", CircleX, "Checks failed"],
  stale: ["neutral", History, "Checks stale"],
};

export function ChecksBadge({
  checks,
  bare,
  title,
}: {
  checks: WorktreeChecks;
  bare?: boolean;
  title?: string;
}) {
  const [tone, icon, words] = CHECKS[checks];
  return (
    <Badge tone={tone} icon={icon} bare={bare} title={title}>
      {words}
    </Badge>
  );
}

/** +4 −1 */
export function LineCounts({ added, removed }: { added: number | null; removed: number | null }) {
  return (
    <span className={styles.lines}>
      {added === null ? (
        <span className="muted">binary</span>
      ) : (
        <>
          <span className={styles.added}>+{added.toLocaleString("en")}</span>{" "}
          <span className={styles.removed}>−{(removed ?? 0).toLocaleString("en")}</span>
        </>
      )}
    </span>
  );
}

export function Progress({ done, total, label }: { done: number; total: number; label: string }) {
  return (
    <span className={styles.progress}>
      <progress aria-label={label} value={done} max={total} />
      {done}/{total}
    </span>
  );
}

export function Steps({ steps }: { steps: Step[] }) {
  return (
    <ol className={styles.steps}>
      {steps.map(({ text, done }, place) => (
        <li key={String(place)} data-done={done}>
          {done ? <CircleCheck /> : <Circle />}
          <span className="visually-hidden">{done ? "Done:" : "To do:"}</span>
          <span>
            <Sentence text={text} />
          </span>
        </li>
      ))}
    </ol>
  );
}
