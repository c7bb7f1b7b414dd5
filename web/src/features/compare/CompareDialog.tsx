import { Plus, X } from "lucide-react";
import { type CompareRequest, type Task, useListTasks } from "@/api/generated";
import { useLaunchables } from "@/features/launch/launchables";
import { ApprovalsField } from "@/features/launch/MoreFields";
import { NoAgent } from "@/features/launch/NoAgent";
import { StartFooter } from "@/features/launch/StartFooter";
import { isSettled } from "@/features/tasks/looks";
import { ProjectField, useProjectMeant } from "@/features/tasks/ProjectField";
import { useStored } from "@/lib/stored";
import { Button, IconButton } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Select, Textarea } from "@/ui/Field";
import { ErrorNotice } from "@/ui/States";
import styles from "./Compare.module.css";
import { useStartComparison } from "./useStartComparison";

const LETTERS = "ABCDEFGH";

type Draft = Pick<CompareRequest, "approvals"> & { project?: string; task: string; text: string };

const BLANK: Draft = { task: "", text: "" };

/** With no task given, the user chooses one or writes a prompt. */
export function CompareDialog({ task: given, onClose }: { task?: Task; onClose: () => void }) {
  const form = `compare.${given?.id ?? "new"}`;
  const [draft, setDraft] = useStored(`draft.${form}`, BLANK);
  const [names, setNames] = useStored<string[]>("compare.agents", []);
  const edit = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  const project = useProjectMeant(given?.project ?? draft.project);
  const tasks = (useListTasks().data ?? []).filter(
    (each) => each.project === project && !isSettled(each) && each.status !== "in_progress",
  );
  const task = given ?? tasks.find(({ key }) => key === draft.task);
  const launchables = useLaunchables();
  const able = launchables.all.filter(({ problem }) => !problem);
  const agents = Array.from(
    { length: able.length && Math.max(names.length, 2) },
    (_, place) => (able.find(({ name }) => name === names[place]) ?? able[place % able.length])?.name ?? "",
  );
  const start = useStartComparison(form, () => setDraft(BLANK));
  const isWhole = agents.length > 0 && Boolean(project && (task || draft.text.trim()));
  const request = {
    agents,
    project,
    task: task?.key,
    prompt: draft.text.trim() || undefined,
    approvals: draft.approvals,
    chat: true,
  };
  return (
    <Dialog
      open
      title={given ? `Compare Agents on ${given.key}` : "New comparison"}
      onClose={onClose}
      onSubmit={() => isWhole && !start.busy && start.run(request)}
      footer={
        <StartFooter launch={start} doing="Preparing the worktrees…" disabled={!isWhole} onCancel={onClose} />
      }
    >
      {!given && (
        <div className={styles.pair}>
          <ProjectField value={project} onChange={(name) => edit({ project: name })} />
          <Field label="Task">
            <Select value={task?.key ?? ""} onChange={({ target }) => edit({ task: target.value })}>
              <option value="">None: write a prompt</option>
              {tasks.map(({ key, title }) => (
                <option key={key} value={key}>{`${key} ${title}`}</option>
              ))}
            </Select>
          </Field>
        </div>
      )}
      <Field label={task ? "Added to the first message" : "Prompt"}>
        <Textarea
          data-autofocus
          placeholder={
            task ? "Optional: each agent gets the whole task anyway" : "What each of them is to do"
          }
          value={draft.text}
          onChange={({ target }) => edit({ text: target.value })}
        />
      </Field>
      {!able.length && !launchables.isPending && <NoAgent onLeave={onClose} />}
      <fieldset aria-label="Contenders" className={styles.contenders}>
        {agents.map((agent, place) => (
          <div key={LETTERS[place]}>
            <b aria-hidden>{LETTERS[place]}</b>
            <Select
              aria-label={`Contender ${LETTERS[place]}`}
              value={agent}
              onChange={({ target }) => setNames(agents.with(place, target.value))}
            >
              {able.map(({ name, title }) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
            </Select>
            <IconButton
              label={`Remove ${LETTERS[place]}`}
              icon={X}
              disabled={agents.length <= 2}
              onClick={() => setNames(agents.toSpliced(place, 1))}
            />
          </div>
        ))}
        {agents.length > 0 && agents.length < LETTERS.length && (
          <Button small variant="ghost" icon={Plus} onClick={() => setNames([...agents, ""])}>
            Add a contender
          </Button>
        )}
      </fieldset>
      <ApprovalsField value={draft.approvals} onChange={(approvals) => edit({ approvals })} />
      <ErrorNotice error={start.error} />
    </Dialog>
  );
}
