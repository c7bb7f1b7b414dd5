import { useState } from "react";
import { useAct } from "@/lib/useAct";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";

export type Naming = { title: string; name: string; save: (name: string) => Promise<unknown> };

/** For a person's name, or an organization's. */
export function NameDialog({ naming, onClose }: { naming: Naming; onClose: () => void }) {
  const [name, setName] = useState(naming.name);
  const save = useAct(() => naming.save(name), { inline: true, onDone: onClose });
  return (
    <FormDialog size="small" title={naming.title} onClose={onClose} act={save} action="Save">
      <Field label="Name" hint="One word.">
        <Input
          required
          maxLength={32}
          autoCapitalize="off"
          spellCheck={false}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
    </FormDialog>
  );
}
