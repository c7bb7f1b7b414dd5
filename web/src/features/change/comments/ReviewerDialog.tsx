import { Link, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { startReview, useListAgents, useListHarnesses } from "@/api/generated";
import { toSession, toSettings } from "@/lib/address";
import { useStored } from "@/lib/stored";
import { useAct } from "@/lib/useAct";
import { buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Field, Select, Textarea } from "@/ui/Field";
import { FormDialog } from "@/ui/FormDialog";
import { toast } from "@/ui/toast";

export function ReviewerDialog({ worktreeId, onClose }: { worktreeId: string; onClose: () => void }) {
  const { data: agents = [] } = useListAgents();
  const harnesses = useListHarnesses();
  const names = new Set([
    ...agents.filter((agent) => agent.enabled && agent.default).map(({ name }) => name),
    ...agents.filter((agent) => agent.enabled).map(({ name }) => name),
    ...(harnesses.data ?? []).filter((harness) => harness.installed).map(({ name }) => name),
  ]);
  const [chosen, setChosen] = useState<string>();
  const harness = chosen ?? [...names][0];
  const [focus, setFocus] = useStored(`draft.reviewer.${worktreeId}`, "");
  const navigate = useNavigate();
  const start = useAct(
    async () => {
      const prompt = focus.trim() || undefined;
      const { session, notices } = await startReview(worktreeId, { harness, prompt, chat: true });
      toast(`${harness} is reviewing`, {
        detail: ["Its findings will show as drafts.", ...notices].join(" "),
        action: { label: "Watch", run: () => navigate(toSession(session.id)) },
      });
      setFocus("");
      onClose();
    },
    { inline: true },
  );
  return (
    <FormDialog
      title="Ask an agent to review"
      onClose={onClose}
      act={start}
      action="Start the review"
      disabled={!harness}
    >
      <p className="muted">
        It works in Readonly. Its findings are drafts, and none is sent until you accept it.
      </p>
      {harness || harnesses.isPending ? (
        <Field label="Reviewer">
          <Select value={harness} onChange={(event) => setChosen(event.target.value)}>
            {[...names].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </Select>
        </Field>
      ) : (
        <Callout text="No Agent is set up, and no harness was found.">
          <Link {...toSettings("agents")} className={buttonClass("plain", true)}>
            Set one up
          </Link>
        </Callout>
      )}
      <Field label="What it should look at most (optional)">
        <Textarea value={focus} onChange={(event) => setFocus(event.target.value)} />
      </Field>
    </FormDialog>
  );
}
