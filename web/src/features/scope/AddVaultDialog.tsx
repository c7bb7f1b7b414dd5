import { addVault, type Vault } from "@/api/generated";
import { useStored } from "@/lib/stored";
import { useAct } from "@/lib/useAct";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";

const EMPTY = { source: "", name: "", description: "", key: "" };

export function AddVaultDialog({ onClose }: { onClose: (added?: Vault) => void }) {
  const [draft, setDraft] = useStored("draft.vault", EMPTY);
  const isOverSsh = /^(ssh:\/\/|[^/:]+:(?!\/\/))/.test(draft.source.trim());
  const add = useAct(
    async () => {
      const added = await addVault({
        source: draft.source.trim(),
        name: draft.name.trim() || null,
        description: draft.description,
        ssh_key: (isOverSsh && draft.key.trim()) || null,
      });
      setDraft(EMPTY);
      onClose(added);
    },
    { inline: true },
  );
  const bound = (name: keyof typeof EMPTY) => ({
    value: draft[name],
    spellCheck: name === "description",
    autoCapitalize: "off",
    onChange: ({ target }: { target: HTMLInputElement }) => setDraft({ ...draft, [name]: target.value }),
  });
  return (
    <FormDialog size="small" title="Add a vault" onClose={() => onClose()} act={add} action="Add">
      <Field
        label="A folder's full path, or a git URL"
        hint="A folder or an Obsidian vault is used where it is. A URL is cloned, and kept up to date."
      >
        <Input required placeholder="/home/you/Notes" {...bound("source")} />
      </Field>
      <Field label="Name">
        <Input placeholder="Its folder's" maxLength={60} {...bound("name")} />
      </Field>
      <Field label="What it holds">
        <Input placeholder="Optional: agents are told" maxLength={300} {...bound("description")} />
      </Field>
      {isOverSsh && (
        <Field label="SSH key" hint="A key in ~/.ssh, or a path. By default, your own git set-up.">
          <Input {...bound("key")} />
        </Field>
      )}
    </FormDialog>
  );
}
