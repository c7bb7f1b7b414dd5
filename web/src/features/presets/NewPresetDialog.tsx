import { useState } from "react";
import { makePreset } from "@/api/generated";
import { useAct } from "@/lib/useAct";
import { copy } from "@/ui/copy";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { toast } from "@/ui/toast";

type Props = { project?: string; original?: string; onClose: () => void };

export function NewPresetDialog({ project, original, onClose }: Props) {
  const [name, setName] = useState(original?.split(":")[1] ?? "");
  const make = useAct(
    async () => {
      const wanted = name.trim().toLowerCase().replaceAll(/\s+/g, "-");
      const { folder } = await makePreset({ name: wanted, copy_of: original }, { project });
      const action = { label: "Copy path", run: () => copy(folder) };
      toast(`Made ${wanted}`, { detail: `Edit its files in ${folder}.`, action });
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog
      size="small"
      title={original ? `Copy ${original}` : "New preset"}
      onClose={onClose}
      act={make}
      action="Make"
    >
      <p className="muted">
        roost makes a folder with a form, <code>preset.toml</code>, and a prompt, <code>prompt.md</code>.
        Change them in your editor.
      </p>
      <Field label="Name">
        <Input
          required
          autoCapitalize="off"
          maxLength={60}
          placeholder="fix-flaky-test"
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Field>
    </FormDialog>
  );
}
