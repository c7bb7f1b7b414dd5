import { useState } from "react";
import { type DotenvRequest, importVariables } from "@/api/generated";
import { counted } from "@/lib/format";
import { tellNotices, useAct } from "@/lib/useAct";
import { Field, Input, Select, Textarea } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { toast } from "@/ui/toast";
import styles from "./Variables.module.css";

type Secrets = NonNullable<DotenvRequest["secrets"]>;

/** Its bytes as they are, since the server tells their encoding. */
async function base64Of(file: Blob): Promise<string> {
  return btoa(
    Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""),
  );
}

export function ImportDialog({ project, onClose }: { project: string; onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const [text, setText] = useState("");
  const [secrets, setSecrets] = useState<Secrets>("guess");
  const save = useAct(
    async () => {
      const content = await base64Of(file ?? new Blob([text]));
      const done = await importVariables({ project, content, name: file?.name ?? "The text", secrets });
      const hidden = done.variables.filter((each) => each.secret).length;
      toast(
        `Imported ${counted(done.variables.length - hidden, "variable")} and ${counted(hidden, "secret")}`,
      );
      tellNotices(done.notices);
    },
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog size="small" title="Import a .env file" onClose={onClose} act={save} action="Import">
      <Field label="File">
        <Input type="file" className={styles.file} onChange={({ target }) => setFile(target.files?.[0])} />
      </Field>
      {!file && (
        <Field label="Or paste its text">
          <Textarea
            required
            rows={5}
            className={styles.code}
            placeholder="NAME=value"
            autoCapitalize="off"
            autoComplete="off"
            autoCorrect="off"
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </Field>
      )}
      <Field label="Make secrets of" hint="The import replaces any that have the same name.">
        <Select value={secrets} onChange={({ target }) => setSecrets(target.value as Secrets)}>
          <option value="guess">Keys, tokens and passwords</option>
          <option value="all">All of them</option>
          <option value="none">None</option>
        </Select>
      </Field>
    </FormDialog>
  );
}
