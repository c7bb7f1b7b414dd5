import { addSkill } from "@/api/generated";
import { useStored } from "@/lib/stored";
import { useAct } from "@/lib/useAct";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";

export function AddSkillDialog({ onClose }: { onClose: () => void }) {
  const [path, setPath] = useStored("draft.skill", "");
  const add = useAct(() => addSkill({ path: path.trim() }), {
    inline: true,
    onDone() {
      setPath("");
      onClose();
    },
  });
  return (
    <FormDialog size="small" title="Add a skill" onClose={onClose} act={add} action="Add">
      <Field label="Folder" hint="On roost's machine, with a SKILL.md. It is copied, for all your projects.">
        <Input
          required
          spellCheck={false}
          autoCapitalize="none"
          placeholder="~/Downloads/release-notes"
          value={path}
          onChange={(event) => setPath(event.target.value)}
        />
      </Field>
    </FormDialog>
  );
}
