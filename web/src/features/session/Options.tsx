import { Settings2 } from "lucide-react";
import { useState } from "react";
import { type Session, setOptions } from "@/api/generated";
import { type AgentPick, ModelAndEffort } from "@/features/launch/AgentPicker";
import { useRights } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { askingToCutOff } from "@/lib/cutOff";
import { tellNotices, useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Dialog } from "@/ui/Dialog";
import { Field, Select } from "@/ui/Field";
import { ErrorNotice } from "@/ui/States";
import styles from "./SessionHeader.module.css";

type Approvals = NonNullable<Session["approvals"]>;

/** What the session runs on: what was chosen, or else what the harness reports. */
export function Options({ session, harness }: { session: Session; harness: string }) {
  const [isOpen, setOpen] = useState(false);
  const { agent, model, effort, reported, outside } = session;
  const isFixed = !useRights().steers || outside;
  const open = () => setOpen(true);
  useActions("Session", [!isFixed && { label: "Change the model or effort…", icon: Settings2, run: open }]);
  const words = [agent ?? harness, model ?? reported.model, effort ?? reported.effort]
    .filter(Boolean)
    .join(" · ");
  return (
    <>
      <button
        type="button"
        className={styles.fact}
        title="Model and effort"
        disabled={isFixed}
        onClick={open}
      >
        <Settings2 />
        <span className="truncate">{words}</span>
      </button>
      {isOpen && <OptionsDialog session={session} harness={harness} onClose={() => setOpen(false)} />}
    </>
  );
}

function OptionsDialog({
  session,
  harness,
  onClose,
}: {
  session: Session;
  harness: string;
  onClose: () => void;
}) {
  const [pick, setPick] = useState<AgentPick>({
    model: session.model ?? undefined,
    effort: session.effort ?? undefined,
  });
  const [approvals, setApprovals] = useState(session.approvals ?? undefined);
  const save = useAct(
    async () => {
      const chosen = { model: pick.model ?? null, effort: pick.effort ?? null, approvals };
      const adjusted = await askingToCutOff((now) => setOptions(session.id, { ...chosen, now }));
      if (!adjusted) return;
      tellNotices(adjusted.notices);
      onClose();
    },
    { inline: true },
  );
  return (
    <Dialog
      open
      size="small"
      title="Model and effort"
      onClose={onClose}
      onSubmit={save.run}
      footer={
        <Button type="submit" variant="primary" busy={save.busy}>
          Save
        </Button>
      }
    >
      <ModelAndEffort chosen={{ name: harness, harness }} value={pick} onChange={setPick} />
      <Field label="Ask before" hint="Most changes restart the agent, which keeps its conversation.">
        <Select
          value={approvals ?? ""}
          onChange={({ target }) => setApprovals((target.value as Approvals) || undefined)}
        >
          {!session.approvals && <option value="">Default</option>}
          <option value="ask">Everything</option>
          <option value="edits">All but edits</option>
          <option value="none">Nothing</option>
        </Select>
      </Field>
      <ErrorNotice error={save.error} />
    </Dialog>
  );
}
