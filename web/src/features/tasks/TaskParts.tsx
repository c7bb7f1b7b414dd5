import { Plus, X } from "lucide-react";
import { editTask, type Task, type TaskEdit, useListTasks } from "@/api/generated";
import { IfSteering, useRights } from "@/features/people/rights";
import { useStored } from "@/lib/stored";
import { act, useAct } from "@/lib/useAct";
import { Badge } from "@/ui/Badge";
import { IconButton } from "@/ui/Button";
import { Checkbox, Input } from "@/ui/Field";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { toast } from "@/ui/toast";
import { Progress } from "@/ui/Work";
import { doneWhenOf } from "./form";
import { LazyGraph, withNeighbours } from "./LazyGraph";
import { TaskLink } from "./TaskLink";
import styles from "./TaskPage.module.css";
import { TaskPicker } from "./TaskPicker";

function change(task: Task, edit: TaskEdit): Promise<void> {
  return act(() => editTask(task.key, edit));
}

function changeWithUndo(task: Task, edit: TaskEdit, told: string, undo: TaskEdit): Promise<void> {
  return act(async () => {
    await editTask(task.key, edit);
    toast(told, { action: { label: "Undo", run: () => change(task, undo) } });
  });
}

export function DoneWhenList({ task }: { task: Task }) {
  if (!task.done_when.length) return null;
  return (
    <Section title="Done when">
      <ol className={styles.doneWhen}>
        {doneWhenOf(task).map(({ text, run }, place) => (
          <li key={String(place)}>
            <Sentence text={text} />
            {run && <pre>$ {run}</pre>}
          </li>
        ))}
      </ol>
    </Section>
  );
}

export function Subtasks({ task }: { task: Task }) {
  const { subtasks } = task;
  const [text, setText] = useStored(`draft.subtask.${task.id}`, "");
  const add = useAct(async (added: string) => {
    await editTask(task.key, { add_subtasks: [added] });
    setText((now) => (now.startsWith(added) ? now.slice(added.length) : now));
  });
  const { steers } = useRights();
  if (!steers && !subtasks.length) return null;
  return (
    <Section
      title="Sub-tasks"
      actions={
        subtasks.length > 0 && (
          <Progress
            label="Sub-tasks done"
            done={subtasks.filter(({ done }) => done).length}
            total={subtasks.length}
          />
        )
      }
    >
      <ul aria-label="Sub-tasks" className={styles.subtasks}>
        {subtasks.map(({ text, done }, place) => (
          <li key={String(place)} data-done={done}>
            <Checkbox
              label={text}
              checked={done}
              disabled={!steers}
              onChange={(ticks) => change(task, { [ticks ? "tick" : "untick"]: [place + 1] })}
            />
            <IfSteering>
              <IconButton
                small
                label={`Remove ${text}`}
                icon={X}
                // The second click of a double one would hit the row that has moved up.
                onClick={({ detail }) =>
                  detail < 2 &&
                  changeWithUndo(task, { remove_subtasks: [place + 1] }, `Removed “${text}”`, {
                    add_subtasks: [text],
                    tick: done ? [text] : [],
                  })
                }
              />
            </IfSteering>
          </li>
        ))}
        <IfSteering>
          <li>
            <form
              onSubmit={(event) => {
                event.preventDefault();
                if (text.trim() && !add.busy) add.run(text);
              }}
            >
              <Plus />
              <Input
                aria-label="Add a sub-task"
                placeholder="Add a sub-task"
                value={text}
                onChange={({ target }) => setText(target.value)}
              />
            </form>
          </li>
        </IfSteering>
      </ul>
    </Section>
  );
}

export function Dependencies({ task }: { task: Task }) {
  const { data: all = [] } = useListTasks();
  const linked = withNeighbours([task], all);
  const { steers } = useRights();
  if (!steers && linked.length < 2) return null;
  return (
    <Section
      title="Dependencies"
      actions={
        steers && (
          <TaskPicker
            project={task.project}
            except={[task.key, ...task.after, ...task.before]}
            onPick={(key) => change(task, { after: [key] })}
          />
        )
      }
    >
      {linked.length > 1 && <LazyGraph tasks={linked} current={task.key} className={styles.graph} />}
      <Rows label="Waits for">
        {linked
          .filter(({ key }) => task.after.includes(key))
          .map((earlier) => (
            <li key={earlier.key}>
              <span className="muted">After</span>
              <TaskLink task={earlier} />
              {task.waits_for.includes(earlier.key) && <Badge>Holds it up</Badge>}
              <IfSteering>
                <IconButton
                  small
                  label={`Don't wait for ${earlier.key}`}
                  icon={X}
                  onClick={() =>
                    changeWithUndo(
                      task,
                      { not_after: [earlier.key] },
                      `${task.key} no longer waits for ${earlier.key}`,
                      {
                        after: [earlier.key],
                      },
                    )
                  }
                />
              </IfSteering>
            </li>
          ))}
      </Rows>
    </Section>
  );
}
