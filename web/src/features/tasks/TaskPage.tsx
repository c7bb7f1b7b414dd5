import { Link, useNavigate } from "@tanstack/react-router";
import { Check, ChevronLeft, Link2, Lock, Pencil, Play, Scale } from "lucide-react";
import { editTask, type TaskDetail, useGetTask, useListTaskEvents } from "@/api/generated";
import { CompareDialog } from "@/features/compare/CompareDialog";
import { EventList } from "@/features/details/EventList";
import { UsageFigures } from "@/features/details/UsageFigures";
import { IfSteering, RightsTo, useRights, useRightsTo } from "@/features/people/rights";
import { DecisionBar } from "@/features/report/DecisionBar";
import { ReadyTasks } from "@/features/report/ReadyTasks";
import { EarlierReports, ReportView } from "@/features/report/ReportView";
import { useActions } from "@/lib/actions";
import { toComparison, useParam } from "@/lib/address";
import { usePageTitle } from "@/lib/pageTitle";
import { act } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Keys } from "@/ui/Keys";
import { Markdown } from "@/ui/Markdown";
import { Menu } from "@/ui/Menu";
import { Page, Scroller, Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { AttachDialog } from "./AttachDialog";
import { isSettled } from "./looks";
import { Properties } from "./Properties";
import { StartDialog } from "./StartDialog";
import { EditTaskDialog, useEditDraft } from "./TaskDialogs";
import styles from "./TaskPage.module.css";
import { Dependencies, DoneWhenList, Subtasks } from "./TaskParts";
import { TaskSession } from "./TaskSession";

export function TaskPage({ taskKey }: { taskKey: string }) {
  const query = useGetTask(taskKey);
  const navigate = useNavigate();
  const { steers } = useRightsTo(query.data?.keepers);
  useActions("Task", [{ label: "Back to the tasks", keys: "Escape", run: () => navigate({ to: "/tasks" }) }]);
  return (
    <Page
      title={query.data?.key ?? taskKey}
      lead={
        <Link
          to="/tasks"
          activeOptions={{ exact: true }}
          className={`${buttonClass("ghost")} ${styles.back}`}
        >
          <ChevronLeft /> Tasks
        </Link>
      }
      actions={steers && query.data && <TaskActions task={query.data} />}
    >
      <Loaded query={query} label="the task">
        {(task) => (
          <RightsTo subject={task.keepers}>
            <OpenTask task={task} />
          </RightsTo>
        )}
      </Loaded>
    </Page>
  );
}

function TaskActions({ task }: { task: TaskDetail }) {
  const [dialog, setDialog] = useParam("dialog");
  const close = () => setDialog(undefined);
  const isFree =
    task.assignee !== "me" && !openComparison(task) && task.sessions.every(({ stage }) => stage !== "open");
  const isNext = isFree && !isSettled(task) && task.status !== "in_review";
  const edit = { label: "Edit", icon: Pencil, keys: "e", run: () => setDialog("edit") };
  const start = {
    label: "Start with…",
    icon: Play,
    keys: "s",
    disabled: !isFree,
    run: () => setDialog("start"),
  };
  const more = [
    { label: "Compare Agents…", icon: Scale, disabled: !isFree, run: () => setDialog("compare") },
    { label: "Attach a session…", icon: Link2, disabled: !isFree, run: () => setDialog("attach") },
    // In review it is done from under its report, which warns of a failing check.
    !isSettled(task) &&
      inReview(task)?.stage !== "finished" && {
        label: "Mark done",
        icon: Check,
        run: () => act(() => editTask(task.key, { status: "done" })),
      },
  ];
  useActions("Task", [edit, start, ...more]);
  return (
    <>
      <Button icon={edit.icon} onClick={edit.run}>
        <span className={styles.word}>{edit.label}</span>
        <Keys keys={edit.keys} />
      </Button>
      {isNext && (
        <Button variant="primary" icon={start.icon} onClick={start.run}>
          <span className={styles.word}>{start.label}</span>
          <Keys keys={start.keys} />
        </Button>
      )}
      <Menu entries={[!isNext && start, ...more]} />
      {dialog === "edit" && <EditTaskDialog task={task} onClose={close} />}
      {dialog === "start" && <StartDialog task={task} onClose={close} />}
      {dialog === "compare" && <CompareDialog task={task} onClose={close} />}
      {dialog === "attach" && <AttachDialog task={task} onClose={close} />}
    </>
  );
}

/** The id of the one whose contenders hold the task. */
function openComparison({ sessions }: TaskDetail): string | undefined {
  return sessions.find(({ comparison, stage }) => comparison?.state === "contending" && stage !== "closed")
    ?.comparison?.id;
}

/** The session whose hand-back waits for the user. */
function inReview({ status, sessions, report }: TaskDetail) {
  const stopped = status === "in_review" ? sessions.filter(({ stage }) => stage !== "open") : [];
  return (
    stopped.find(({ id }) => id === report?.session) ?? stopped.find(({ stage }) => stage === "finished")
  );
}

function OpenTask({ task }: { task: TaskDetail }) {
  const events = useListTaskEvents(task.key);
  const [draft] = useEditDraft(task);
  const [, setDialog] = useParam("dialog");
  const reviewed = inReview(task);
  const comparison = openComparison(task);
  const { steers } = useRights();
  usePageTitle(`${task.key} ${task.title}`, 1);
  return (
    <>
      <Scroller label="Task">
        <div className={styles.columns}>
          <h2 className={styles.title}>{task.title}</h2>
          <aside aria-label="Properties" className={styles.aside}>
            <Properties task={task} />
          </aside>
          <div className={styles.main}>
            {!steers && (
              <Callout
                icon={Lock}
                tone="neutral"
                text={`${task.keepers?.owner.name} has this task, so you can only read it.`}
              />
            )}
            {steers && Object.keys(draft).length > 0 && (
              <Callout icon={Pencil} tone="neutral" text="You have an edit that is not saved.">
                <Button small onClick={() => setDialog("edit")}>
                  Go on with it
                </Button>
              </Callout>
            )}
            {comparison && (
              <Callout icon={Scale} tone="neutral" text="Several Agents have it, until one is picked.">
                <Link {...toComparison(comparison)} className={buttonClass("plain", true)}>
                  Compare them
                </Link>
              </Callout>
            )}
            {task.description && <Markdown text={task.description} />}
            <ReadyTasks after={task.key} />
            {task.sessions.length > 0 && (
              <Section title="Sessions">
                {task.sessions.map((session) => (
                  <TaskSession key={session.id} session={session} />
                ))}
              </Section>
            )}
            {task.report && (
              <Section title="Latest report">
                <ReportView
                  report={task.report}
                  isAnswerable={steers && reviewed?.id === task.report.session}
                />
              </Section>
            )}
            <EarlierReports reports={task.reports.slice(1)} />
            {task.report && <hr />}
            <DoneWhenList task={task} />
            <Subtasks task={task} />
            <Dependencies task={task} />
            {task.sessions.length > 0 && (
              <Section title="Usage">
                <UsageFigures usage={task.usage} />
              </Section>
            )}
            <Section title="Events">
              <Loaded query={events} label="the events">
                {(all) => <EventList events={all} />}
              </Loaded>
            </Section>
          </div>
        </div>
      </Scroller>
      {reviewed && (
        <RightsTo subject={reviewed}>
          <IfSteering>
            <DecisionBar session={reviewed} />
          </IfSteering>
        </RightsTo>
      )}
    </>
  );
}
