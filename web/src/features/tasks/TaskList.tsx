import { Link, useNavigate } from "@tanstack/react-router";
import { Hand, Hourglass, Navigation, Play, UserRound } from "lucide-react";
import { useEffect, useRef } from "react";
import { VList, type VListHandle } from "virtua";
import { type Item, type Task, useGetTask, useListInbox } from "@/api/generated";
import { useStanding } from "@/api/me";
import { markForAutopilot, mayChangeMark } from "@/features/autopilot/AutopilotMark";
import { useRightsTo } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { toTask } from "@/lib/address";
import { worded } from "@/lib/format";
import { signal } from "@/lib/signal";
import { Badge, Count } from "@/ui/Badge";
import { ChecksBadge, Progress } from "@/ui/Work";
import {
  Due,
  isSettled,
  keysOf,
  Labels,
  PRIORITIES,
  PriorityIcon,
  STATUSES,
  type Status,
  StatusIcon,
} from "./looks";
import styles from "./TaskList.module.css";

type Row = Task | { heading: Status; count: number };

/** Outlives the list, so that coming back from a task keeps the place. */
const cursor = signal<string | null>(null);

function byUrgency(one: Task, other: Task): number {
  const rank = ({ priority }: Task) => keysOf(PRIORITIES).indexOf(priority);
  const days = ({ due, planned }: Task) => `${due ?? "~"}${planned ?? "~"}`;
  return rank(one) - rank(other) || Number(days(one) > days(other)) - Number(days(one) < days(other));
}

function rowsOf(tasks: Task[]): Row[] {
  return keysOf(STATUSES).flatMap((status) => {
    const group = tasks.filter((task) => task.status === status).sort(byUrgency);
    return group.length ? [{ heading: status, count: group.length }, ...group] : [];
  });
}

export function TaskList({ tasks, onStart }: { tasks: Task[]; onStart: (task: Task) => void }) {
  const navigate = useNavigate();
  const list = useRef<VListHandle>(null);
  const { data: inbox = [] } = useListInbox();
  const rows = rowsOf(tasks);
  const ordered = rows.filter((row) => "key" in row);
  const at = cursor.use();
  const current = ordered.find(({ key }) => key === at);
  const { hasCompany } = useStanding();
  const detail = useGetTask(at ?? "", { query: { enabled: hasCompany && Boolean(current) } });
  const rights = useRightsTo(detail.data?.keepers);

  function step(by: number) {
    const next = ordered[ordered.findIndex(({ key }) => key === cursor.get()) + by] ?? current ?? ordered[0];
    if (!next) return;
    // Else Enter would press whatever had the focus.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    cursor.set(next.key);
    list.current?.scrollToIndex(rows.indexOf(next), { align: "nearest" });
  }

  const firstPlace = useRef(current ? rows.indexOf(current) : 0);
  useEffect(() => {
    list.current?.scrollToIndex(firstPlace.current, { align: "nearest" });
  }, []);

  useActions("Tasks", [
    { label: "Next task", keys: "j", keyOnly: true, run: () => step(1) },
    { label: "Previous task", keys: "k", keyOnly: true, run: () => step(-1) },
    current && { label: `Open ${current.key}`, keys: "Enter", run: () => navigate(toTask(current.key)) },
    current &&
      rights.steers && {
        label: `Start ${current.key} with…`,
        icon: Play,
        keys: "s",
        run: () => onStart(current),
      },
    current &&
      mayChangeMark(rights, current.autopilot) && {
        label: `${current.autopilot ? "Unmark" : "Mark"} ${current.key} for autopilot`,
        icon: Navigation,
        keys: "a",
        run: () => markForAutopilot(current.key, !current.autopilot),
      },
  ]);

  return (
    <VList ref={list} data={rows} role="region" aria-label="Task list" className={styles.list}>
      {(row) =>
        "key" in row ? (
          <TaskRow
            key={row.key}
            task={row}
            isCurrent={row === current}
            need={inbox.find(({ task }) => task === row.key)}
          />
        ) : (
          <h2 key={row.heading} className={styles.heading}>
            <span aria-hidden>
              <StatusIcon status={row.heading} />
            </span>
            {STATUSES[row.heading].label} <Count value={row.count} />
          </h2>
        )
      }
    </VList>
  );
}

function TaskRow({ task, isCurrent, need }: { task: Task; isCurrent: boolean; need?: Item }) {
  const { key, subtasks, assignee, outcome } = task;
  return (
    <Link
      {...toTask(key)}
      className={styles.row}
      data-current={isCurrent}
      data-settled={isSettled(task)}
      onClick={() => cursor.set(key)}
    >
      <PriorityIcon priority={task.priority} />
      <span className={styles.key}>{key}</span>
      <StatusIcon status={task.status} />
      <span className={`${styles.title} truncate`}>{task.title}</span>
      <span className={styles.marks}>
        {need?.kind === "checks" ? (
          <ChecksBadge checks="failed" />
        ) : (
          need && (
            <Badge tone="needs-you" icon={Hand} title={need.reason}>
              Needs you
            </Badge>
          )
        )}
        {outcome && outcome !== "done" && <Badge tone="bad">{worded(outcome)}</Badge>}
        {task.blocked && !isSettled(task) && (
          <Badge icon={Hourglass}>Waits for {task.waits_for.join(", ")}</Badge>
        )}
        {task.autopilot && !isSettled(task) && <Badge icon={Navigation}>Autopilot</Badge>}
        <Labels labels={task.labels.slice(0, 3)} />
        {subtasks.length > 0 && (
          <Progress
            label="Sub-tasks"
            done={subtasks.filter(({ done }) => done).length}
            total={subtasks.length}
          />
        )}
        <Due task={task} />
      </span>
      <span className={styles.assignee}>
        {assignee === "me" && <UserRound />}
        <span className="truncate">{assignee}</span>
      </span>
    </Link>
  );
}
