import { type ChangedFile, restoreCheckpoint, useListCheckpoints, type Worktree } from "@/api/generated";
import { counted } from "@/lib/format";
import { offerUndo, useAct } from "@/lib/useAct";
import { Field, Select } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Loaded } from "@/ui/States";
import { useChange, useTurns } from "../queries";
import { CheckpointOptions } from "./CheckpointOptions";
import styles from "./Record.module.css";

const MOST_NAMED = 50;
const FATES: Record<ChangedFile["status"], string> = {
  added: "is deleted",
  modified: "is put back",
  deleted: "comes back",
  renamed: "gets its old name",
};

type Props = { worktree: Worktree; checkpoint: string; onChoose: (checkpoint: string | null) => void };

export function RestoreDialog({ worktree, checkpoint, onChoose }: Props) {
  const { data: checkpoints = [] } = useListCheckpoints(worktree.id);
  const { data: turns = [] } = useTurns(worktree.id);
  const close = () => onChoose(null);
  const restore = useAct(
    async () => {
      const { number } = await restoreCheckpoint(worktree.id, { checkpoint });
      offerUndo(`Restored ${worktree.name} to ${checkpoint}`, number);
      close();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title="Restore a checkpoint"
      onClose={close}
      act={restore}
      action="Restore"
      disabled={!checkpoint}
      danger
    >
      <Field label="Checkpoint" hint="Only files change: commits stay on the branch. You can undo it.">
        <Select value={checkpoint} onChange={(event) => onChoose(event.target.value)}>
          <option value="">Choose one</option>
          <CheckpointOptions checkpoints={checkpoints} turns={turns} />
        </Select>
      </Field>
      {checkpoint && <Consequences worktreeId={worktree.id} checkpoint={checkpoint} />}
      {worktree.repos.length > 0 && (
        <p className="muted">The repositories inside it stay as they are. Switch to one to restore it.</p>
      )}
    </FormDialog>
  );
}

function Consequences({ worktreeId, checkpoint }: { worktreeId: string; checkpoint: string }) {
  return (
    <Loaded query={useChange(worktreeId, { since: checkpoint })} label="what would change">
      {({ files }) => (
        <ul aria-label="What would change" className={styles.fates}>
          {files.slice(0, MOST_NAMED).map(({ path, status }) => (
            <li key={path}>
              <code>{path}</code> <span className="muted">{FATES[status]}</span>
            </li>
          ))}
          {files.length > MOST_NAMED && <li>and {counted(files.length - MOST_NAMED, "more file")}</li>}
          {!files.length && <li>The files are already as they were then.</li>}
        </ul>
      )}
    </Loaded>
  );
}
