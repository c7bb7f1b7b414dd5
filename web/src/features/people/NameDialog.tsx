import { useState } from "react";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { ErrorNotice } from "@/ui/States";

export type Naming = { title: string; name: string; save: (name: string) => Promise<unknown> };

/** For a person's name, or an organization's. */
export function NameDialog({ naming, onClose }: { naming: Naming; onClose: () => void }) {
  const [name, setName] = useState(naming.name);
  const save = useAct(() => naming.save(name), { inline: true, onDone: onClose });
  return (
    <Dialog
      open
      size="small"
      title={naming.title}
      onClose={onClose}
      onSubmit={() => save.busy || save.run()}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.busy}>
            Save
          </Button>
        </>
      }
    >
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
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
