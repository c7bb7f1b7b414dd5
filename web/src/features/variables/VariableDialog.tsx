import clsx from "clsx";
import { useState } from "react";
import { setVariables, type Variable } from "@/api/generated";
import { tellNotices, useAct } from "@/lib/useAct";
import { Checkbox, Field, Input, Textarea } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import styles from "./Variables.module.css";

type Props = { project: string; variable?: Variable; onClose: () => void };

export function VariableDialog({ project, variable, onClose }: Props) {
  // No stored draft: it may be a secret.
  const [name, setName] = useState(variable?.name ?? "");
  const [value, setValue] = useState(variable?.value ?? "");
  const [secret, setSecret] = useState(variable?.secret ?? false);
  const save = useAct(
    async () => {
      // A line that was copied often brings its end along.
      const values = { [name.trim()]: value.replace(/^([^\n]*)\n$/, "$1") };
      tellNotices((await setVariables({ project, values, secret })).notices);
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog
      size="small"
      title={variable ? `Change ${variable.name}` : "Add a variable"}
      onClose={onClose}
      act={save}
      action="Save"
    >
      {!variable && (
        <Field label="Name">
          <Input
            required
            className={styles.code}
            autoCapitalize="characters"
            spellCheck={false}
            value={name}
            onChange={({ target }) => setName(target.value)}
          />
        </Field>
      )}
      <Checkbox
        label="A secret: encrypted, masked in logs, and never shown again"
        checked={secret}
        disabled={variable?.secret}
        onChange={setSecret}
      />
      <Field label={variable?.secret ? "New value" : "Value"}>
        <Textarea
          rows={2}
          required={secret}
          className={clsx(styles.code, secret && styles.hidden)}
          autoCapitalize="off"
          autoComplete="off"
          autoCorrect="off"
          spellCheck={false}
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
      </Field>
    </FormDialog>
  );
}
