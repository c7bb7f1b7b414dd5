import { useId } from "react";
import { type Harness, setSetting } from "@/api/generated";
import { useStored } from "@/lib/stored";
import { useAct } from "@/lib/useAct";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import styles from "./Form.module.css";

const EMPTY = { name: "", command: "" };

export function AcpDialog({ known, onClose }: { known: Harness[]; onClose: () => void }) {
  const list = useId();
  const [draft, setDraft] = useStored("draft.acp-agent", EMPTY);
  const add = useAct(
    async () => {
      await setSetting(`acp.${draft.name}.command`, { value: draft.command });
      setDraft(EMPTY);
      onClose();
    },
    { inline: true },
  );
  const rename = (name: string) =>
    setDraft({ name, command: draft.command || (known.find((each) => each.name === name)?.command ?? "") });
  return (
    <FormDialog size="small" title="Add an ACP agent" onClose={onClose} act={add} action="Add">
      <Field label="Name" hint="Small letters, digits and dashes.">
        <Input
          required
          list={list}
          pattern="[a-z0-9][a-z0-9_\-]*"
          autoCapitalize="off"
          value={draft.name}
          onChange={({ target }) => rename(target.value)}
        />
      </Field>
      <datalist id={list}>
        {known.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <Field label="Command" hint="Split as a shell would. Resetting it later removes the agent.">
        <Input
          required
          className={styles.code}
          autoCapitalize="off"
          spellCheck={false}
          value={draft.command}
          onChange={({ target }) => setDraft({ ...draft, command: target.value })}
        />
      </Field>
    </FormDialog>
  );
}
