import { GitBranch, Plus, RefreshCw, Trash2 } from "lucide-react";
import {
  addPresetSource,
  type Preset,
  type PresetSource,
  refreshPresetSource,
  removePresetSource,
  useListPresetSources,
} from "@/api/generated";
import { Item } from "@/features/settings/Item";
import { useStored } from "@/lib/stored";
import { act, useAct } from "@/lib/useAct";
import { Button, IconButton } from "@/ui/Button";
import { confirm } from "@/ui/confirm";
import { Field, Input } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { Rows, Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import { toast } from "@/ui/toast";

export function SourcesSection({ presets, onAdd }: { presets: Preset[]; onAdd: () => void }) {
  const query = useListPresetSources();
  return (
    <Section
      title="Git sources"
      about="Repositories of presets, such as your team's. They change only when you refresh them."
      actions={
        <Button icon={Plus} onClick={onAdd}>
          Add source
        </Button>
      }
    >
      <Loaded query={query} label="the sources">
        {(sources) => (
          <Rows label="Git sources">
            {sources.map((source) => (
              <Source
                key={source.name}
                source={source}
                titles={presets.filter((each) => each.source === source.name).map(({ title }) => title)}
              />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}

function Source({ source: { name, url, refreshed_at }, titles }: { source: PresetSource; titles: string[] }) {
  const refresh = useAct(() => refreshPresetSource(name, {}), { onDone: () => toast(`Refreshed ${name}`) });

  async function remove() {
    const body = `roost's clone goes, and its presets: ${titles.join(", ") || "none"}.`;
    if (!(await confirm({ title: `Remove ${name}?`, body, action: "Remove", danger: true }))) return;
    const { kept } = await removePresetSource(name);
    toast(`Removed ${name}`, {
      detail: kept ? `What you wrote in its clone stays in ${kept}.` : undefined,
      action: { label: "Undo", run: () => act(() => addPresetSource({ url, name })) },
    });
  }

  return (
    <Item
      emblem={<GitBranch />}
      name={name}
      detail={
        <>
          {url} · refreshed <Ago at={refreshed_at} />
        </>
      }
    >
      <IconButton
        label={`Refresh ${name}`}
        icon={RefreshCw}
        busy={refresh.busy}
        onClick={() => refresh.run()}
      />
      <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => act(remove)} />
    </Item>
  );
}

const BLANK = { url: "", name: "" };

export function AddSourceDialog({ onClose }: { onClose: () => void }) {
  const [{ url, name }, setDraft] = useStored("draft.preset-source", BLANK);
  const add = useAct(
    () => addPresetSource({ url: url.trim(), name: name.trim() || null }).then(() => setDraft(BLANK)),
    { inline: true, onDone: onClose },
  );
  return (
    <FormDialog size="small" title="Add presets from git" onClose={onClose} act={add} action="Add">
      <Field
        label="Git URL"
        hint="roost clones it and runs nothing in it. You see each prompt before you start."
      >
        <Input
          required
          autoCapitalize="off"
          spellCheck={false}
          placeholder="git@example.com:team/presets.git"
          value={url}
          onChange={({ target }) => setDraft({ name, url: target.value })}
        />
      </Field>
      <Field label="Name">
        <Input
          autoCapitalize="off"
          maxLength={60}
          placeholder="Its repository's"
          value={name}
          onChange={({ target }) => setDraft({ url, name: target.value })}
        />
      </Field>
    </FormDialog>
  );
}
