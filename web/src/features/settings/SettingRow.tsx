import { RotateCcw } from "lucide-react";
import { type Setting, setSetting, unsetSetting, useListSettings } from "@/api/generated";
import { useStored } from "@/lib/stored";
import { isComposing } from "@/lib/typing";
import { act, useAct } from "@/lib/useAct";
import { IconButton } from "@/ui/Button";
import { Input, Switch } from "@/ui/Field";
import { Rows } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { ErrorNotice, Loaded } from "@/ui/States";
import { toast } from "@/ui/toast";
import styles from "./SettingRow.module.css";

/** The settings with these keys, in that order. */
export function SettingRows({ keys, project }: { keys: string[]; project?: string }) {
  const settings = useListSettings({ project });
  return (
    <Loaded query={settings} label="the settings">
      {(all) => (
        <Rows>
          {keys
            .flatMap((key) => all.filter((setting) => setting.key === key))
            .map((setting) => (
              <SettingRow key={setting.key} setting={setting} project={project} />
            ))}
        </Rows>
      )}
    </Loaded>
  );
}

const BENEATH: Record<Setting["source"], string> = {
  default: "default",
  user: "all projects",
  instance: "server",
  organization: "organization",
  project: "project",
};

type Props = { setting: Setting; project?: string; organization?: string };

/** One of `Rows`: a setting, where its value comes from, and the way to change and reset it. */
export function SettingRow({ setting, project, organization }: Props) {
  const { key, value, source, about, changeable } = setting;
  const scope = setting.per_project ? { project, organization } : {};
  const level = scope.project ? ["project"] : scope.organization ? ["organization"] : ["user", "instance"];
  const isSetHere = level.includes(source);
  const origin = {
    default: "Default",
    user: "Set for all projects",
    instance: "Set for the whole server",
    organization: "Set for the organization",
    project: `Set for ${project}`,
  }[source];
  const [draft, setDraft] = useStored<string | null>(
    `draft.setting.${key}.${scope.organization ? `@${scope.organization}` : (scope.project ?? "")}`,
    null,
  );

  const change = useAct(
    async (next: Setting["value"] | null) => {
      if (next !== null) return setSetting(key, { value: next }, scope);
      await unsetSetting(key, scope);
      const undo = () => act(() => setSetting(key, { value }, scope));
      toast(`Reset \`${key}\``, { action: { label: "Undo", run: undo } });
    },
    { inline: true, onDone: () => setDraft(null) },
  );

  function discard() {
    setDraft(null);
    change.reset();
  }

  function save() {
    if (draft === null || draft === String(value)) discard();
    else if (!change.busy) change.run(draft);
  }

  return (
    <li className={styles.row}>
      <div className={styles.words}>
        <p>
          <Sentence text={about} />
        </p>
        <p className={styles.origin}>
          <code>{key}</code>
          <span data-own={source !== "default"}>{origin}</span>
          {setting.layers.slice(1).map((layer) => (
            <span key={layer.source}>
              {BENEATH[layer.source]}: {String(layer.value) || "empty"}
            </span>
          ))}
          {!changeable && !setting.delegated && <span>Only an operator changes it</span>}
        </p>
      </div>
      <div className={styles.control} data-type={typeof value}>
        {typeof value === "boolean" ? (
          <Switch label={key} hideLabel checked={value} disabled={!changeable} onChange={change.run} />
        ) : (
          <Input
            aria-label={key}
            aria-invalid={Boolean(change.error)}
            inputMode={typeof value === "number" ? "decimal" : undefined}
            placeholder="Not set"
            disabled={!changeable}
            autoCapitalize="off"
            spellCheck={false}
            value={draft ?? String(value)}
            onChange={({ target }) => setDraft(target.value)}
            onBlur={save}
            onKeyDown={(event) => {
              if (isComposing(event)) return;
              if (event.key === "Enter") save();
              if (event.key === "Escape") discard();
            }}
          />
        )}
        <IconButton
          label={`Reset ${key}`}
          icon={RotateCcw}
          className={styles.reset}
          disabled={!isSetHere || !changeable}
          // Keeps the focus in the field, which would otherwise save its draft over the reset.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => change.run(null)}
        />
      </div>
      {Boolean(change.error) && (
        <div className={styles.error}>
          <ErrorNotice error={change.error} />
        </div>
      )}
    </li>
  );
}
