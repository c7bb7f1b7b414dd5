import { useRef, useState } from "react";
import { type ItemKind, setSetting, useGetSetting } from "@/api/generated";
import { act } from "@/lib/useAct";
import { Checkbox } from "@/ui/Field";
import { Section } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import styles from "./Sections.module.css";

const KEY = "notify.muted";

/** The other kinds never notify. */
const KINDS: Record<Exclude<ItemKind, "lost" | "message" | "note" | "project_file">, string> = {
  permission: "Needs permission",
  question: "Has a question",
  request: "Has a request",
  trust: "Asks for trust",
  sign_in: "Needs a sign-in",
  input: "Waits for input",
  turn_ended: "Ended its turn",
  finished: "Is finished",
  compared: "A comparison is ready",
  proposal: "A proposal waits for you",
  stage: "A proposal has stopped short",
  checks: "Failed its checks",
  ci_failed: "Fails in CI",
  changes_requested: "Is asked for changes",
  conflict: "Would conflict",
  landing: "Was not landed",
  chain: "Is held up in its chain",
  error: "Hit an error",
  workspace: "Is without its workspace",
  limit: "Hit a usage limit",
  capacity: "Met a model at capacity",
  stalled: "Has stalled",
  budget: "Has reached a budget",
  startup: "Is held up as it starts",
  first_message: "Has not begun its task",
  exited: "Ended early",
  write: "May have written where it only reads",
  setup: "Was not set up",
  unstarted: "Could not be started by autopilot",
  checkpoint: "Is not checkpointed",
};

export function NotifyingKinds({ project }: { project?: string }) {
  const setting = useGetSetting(KEY, { project });
  const [unsaved, setUnsaved] = useState<string[] | null>(null);
  const saving = useRef(Promise.resolve());

  // In turn, or a quick second tick could be stored before the first.
  function mute(kinds: string[]) {
    setUnsaved(kinds);
    saving.current = saving.current
      .then(() => act(() => setSetting(KEY, { value: kinds.join(", ") }, { project })))
      .then(() => setUnsaved((latest) => (latest === kinds ? null : latest)));
  }

  return (
    <Section
      title="Notify when an agent…"
      about={`For push and the desk alike, in ${project ?? "all projects"}. The rest still comes to the inbox.`}
    >
      <Loaded query={setting} label="what notifies">
        {({ value, changeable }) => {
          const muted: string[] = unsaved ?? String(value).toLowerCase().match(/\w+/g) ?? [];
          return (
            <div className={styles.kinds}>
              {Object.entries(KINDS).map(([kind, label]) => (
                <Checkbox
                  key={kind}
                  label={label}
                  disabled={!changeable}
                  checked={!muted.includes(kind)}
                  onChange={(notifies) =>
                    mute(notifies ? muted.filter((each) => each !== kind) : [...muted, kind])
                  }
                />
              ))}
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}
