import type { Adopted } from "@/api/generated";
import { Field } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { SOURCE_LABEL, useAdoption } from "./useAdoption";

export function AdoptDialog({ onClose }: { onClose: (adopted?: Adopted) => void }) {
  const { adopt, input } = useAdoption("adopt", onClose);
  return (
    <FormDialog size="small" title="Adopt a project" onClose={() => onClose()} act={adopt} action="Adopt">
      <Field label={SOURCE_LABEL} hint="A checkout is used where it is. A URL is cloned into roost's home.">
        {input("source")}
      </Field>
      <Field label="Name" hint="By default, its folder's.">
        {input("name")}
      </Field>
      <Field label="SSH key" hint="A key in ~/.ssh, or a path. By default, your own git set-up.">
        {input("key")}
      </Field>
    </FormDialog>
  );
}
