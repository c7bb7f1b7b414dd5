import { useState } from "react";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Input } from "@/ui/Field";
import { Sentence } from "@/ui/Sentence";
import { ErrorNotice } from "@/ui/States";

type Entry = { label: string; hint?: string; placeholder?: string; initial?: string; secret?: boolean };
type Props = {
  title: string;
  entries: Entry[];
  /** Gets what was typed, in the order of `entries`. */
  save: (...typed: string[]) => Promise<unknown>;
  onClose: () => void;
};

/** A few lines to fill in. No draft is stored, since one may be a secret. */
export function EntryDialog({ title, entries, save, onClose }: Props) {
  const [typed, setTyped] = useState(entries.map(({ initial }) => initial ?? ""));
  const saving = useAct(() => save(...typed.map((text) => text.trim())), { inline: true, onDone: onClose });
  return (
    <Dialog
      open
      size="small"
      title={title}
      onClose={onClose}
      onSubmit={() => saving.busy || saving.run()}
      footer={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={saving.busy}>
            Save
          </Button>
        </>
      }
    >
      {entries.map(({ label, hint, placeholder, secret }, place) => (
        <Field key={label} label={label} hint={hint && <Sentence text={hint} />}>
          <Input
            required
            type={secret ? "password" : "text"}
            autoCapitalize="off"
            spellCheck={false}
            placeholder={placeholder}
            value={typed[place]}
            onChange={({ target }) => setTyped(typed.with(place, target.value))}
          />
        </Field>
      ))}
      <ErrorNotice error={saving.error} />
    </Dialog>
  );
}
