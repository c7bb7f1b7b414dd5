import { Hourglass, MessageSquare, SquareTerminal } from "lucide-react";
import { useState } from "react";
import { startTask, type Task, useListProjects } from "@/api/generated";
import { AgentPicker, resolvePick } from "@/features/launch/AgentPicker";
import { agentRequest, BLANK, type Draft, type Mode, newSite } from "@/features/launch/draft";
import { useLaunchables } from "@/features/launch/launchables";
import { hasMore, MoreFields } from "@/features/launch/MoreFields";
import { SiteFields } from "@/features/launch/SiteFields";
import { StartFooter } from "@/features/launch/StartFooter";
import { useLaunch } from "@/features/launch/useLaunch";
import { OpenField } from "@/features/opening/OpenField";
import { ScopePicker } from "@/features/scope/ScopePicker";
import { scopeIn, scopeWords } from "@/features/scope/scope";
import { useStored } from "@/lib/stored";
import { Callout } from "@/ui/Callout";
import { Dialog } from "@/ui/Dialog";
import { Field, Segmented, Textarea } from "@/ui/Field";
import { ErrorNotice } from "@/ui/States";
import styles from "./StartDialog.module.css";

const MODES = [
  { value: "chat", label: "Conversation", icon: MessageSquare },
  { value: "terminal", label: "Terminal", icon: SquareTerminal },
] as const;

export function StartDialog({ task, onClose }: { task: Task; onClose: () => void }) {
  const [draft, setDraft] = useStored(`draft.start.${task.id}`, BLANK);
  const [mode, setMode] = useStored<Mode>("launch.mode", "chat");
  const project = useListProjects().data?.find(({ name }) => name === task.project);
  const chosen = useLaunchables({ apps: true }).choose(draft.pick.harness ?? task.assignee ?? undefined);
  const site = draft.site ?? newSite(task.project);
  const isInRoost = (draft.open ?? task.open ?? "roost") === "roost";
  const edit = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  const [startsOpen] = useState(hasMore(draft) || Boolean(draft.site));
  const scope = scopeIn(task.project, draft.scope);
  const [hadScope] = useState(Boolean(scopeWords(scope)));
  const launch = useLaunch(
    task.key,
    () => setDraft(BLANK),
    (request, options) => startTask(task.key, request, options),
  );
  return (
    <Dialog
      open
      title={`Start ${task.key}: ${task.title}`}
      onClose={onClose}
      onSubmit={() =>
        chosen && !launch.busy && launch.run(agentRequest(draft, site, isInRoost ? mode : "terminal", chosen))
      }
      footer={
        <StartFooter launch={launch} doing="Preparing the worktree…" disabled={!chosen} onCancel={onClose} />
      }
    >
      {task.blocked && <Callout icon={Hourglass} text={`It still waits for ${task.waits_for.join(", ")}.`} />}
      <AgentPicker apps value={resolvePick(draft.pick, chosen)} onChange={(pick) => edit({ pick })} />
      <Field label="Added to the first message">
        <Textarea
          data-autofocus
          placeholder="Optional: the agent gets the whole task anyway"
          value={draft.message}
          onChange={({ target }) => edit({ message: target.value })}
        />
      </Field>
      <OpenField value={draft.open} usual={task.open} onChange={(open) => edit({ open })} />
      {isInRoost && <Segmented label="Run as" value={mode} options={MODES} onChange={setMode} />}
      <details className={styles.more} open={hadScope}>
        <summary>Scope: vaults and other projects</summary>
        <ScopePicker project={task.project} value={scope} onChange={(next) => edit({ scope: next })} />
      </details>
      <details className={styles.more} open={startsOpen}>
        <summary>
          {task.folder ? `It works in ${task.folder}, unless you name a worktree` : "Worktree, and more"}
        </summary>
        <div className={styles.site}>
          {project && <SiteFields project={project} site={site} onChange={(next) => edit({ site: next })} />}
        </div>
        <MoreFields draft={draft} site={site} mode={mode} edit={edit} />
      </details>
      <ErrorNotice error={launch.error} />
    </Dialog>
  );
}
