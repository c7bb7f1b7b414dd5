import { Bot, type LucideIcon, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { editTask, type Task, type TaskEdit } from "@/api/generated";
import { AutopilotMark } from "@/features/autopilot/AutopilotMark";
import { WAYS } from "@/features/opening/OpenField";
import { useRights } from "@/features/people/rights";
import { act } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Menu } from "@/ui/Menu";
import { Facts } from "@/ui/Page";
import { Ago } from "@/ui/Time";
import {
  Due,
  dayWords,
  estimateWords,
  keysOf,
  Labels,
  PRIORITIES,
  PriorityIcon,
  STATUSES,
  StatusIcon,
} from "./looks";
import { useAssignees } from "./TaskFields";
import styles from "./TaskPage.module.css";

export function Properties({ task }: { task: Task }) {
  const change = (edit: TaskEdit) => act(() => editTask(task.key, edit));
  const assignees = useAssignees(task.assignee);
  return (
    <Facts
      facts={{
        Status: (
          <Choice
            name="Status"
            value={task.status}
            options={STATUSES}
            onChange={(status) => change({ status })}
          >
            <StatusIcon status={task.status} />
          </Choice>
        ),
        Priority: (
          <Choice
            name="Priority"
            value={task.priority}
            options={PRIORITIES}
            onChange={(priority) => change({ priority })}
          >
            <PriorityIcon priority={task.priority} />
          </Choice>
        ),
        Assignee: (
          <Choice
            name="Assignee"
            value={task.assignee ?? ""}
            options={assignees}
            onChange={(assignee) => change({ assignee })}
          >
            {task.assignee && task.assignee !== "me" ? <Bot /> : <UserRound />}
          </Choice>
        ),
        Autopilot: <AutopilotMark taskKey={task.key} isMarked={task.autopilot} />,
        Project: task.project,
        Labels: task.labels.length > 0 && (
          <span className={styles.labels}>
            <Labels labels={task.labels} />
          </span>
        ),
        Planned: task.planned && dayWords(task.planned),
        Due: task.due && <Due task={task} />,
        Estimate: task.estimate !== null && estimateWords(task.estimate),
        Place: task.place,
        "Opens in": task.open && WAYS[task.open],
        Folder: task.folder && <code>{task.folder}</code>,
        "MCP servers": task.mcp_servers.join(", "),
        Added: (
          <>
            <Ago at={task.created_at} />
            {task.created_by === "agent" && ", by an agent"}
          </>
        ),
      }}
    />
  );
}

type ChoiceProps<Value extends string> = {
  name: string;
  value: Value;
  options: Record<Value, { label: string; icon?: LucideIcon }>;
  onChange: (value: Value) => void;
  /** The icon. */
  children: ReactNode;
};

function Choice<Value extends string>({ name, value, options, onChange, children }: ChoiceProps<Value>) {
  const { label } = options[value];
  if (!useRights().steers)
    return (
      <span className={styles.fixed}>
        {children}
        {label}
      </span>
    );
  return (
    <Menu
      align="start"
      entries={keysOf(options).map((each) => ({
        ...options[each],
        checked: each === value,
        run: () => onChange(each),
      }))}
      trigger={
        <Button small variant="ghost" className={styles.choice} aria-label={`${name}: ${label}`}>
          {children}
          <span className="truncate">{label}</span>
        </Button>
      }
    />
  );
}
