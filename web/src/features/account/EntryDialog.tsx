import { useState } from "react";
import { useAct } from "@/lib/useAct";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Sentence } from "@/ui/Sentence";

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
    <FormDialog size="small" title={title} onClose={onClose} act={saving} action="Save">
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
    </FormDialog>
  );
}
