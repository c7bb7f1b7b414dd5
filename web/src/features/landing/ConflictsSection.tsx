import { ArrowDownToLine, CircleHelp, CloudDownload } from "lucide-react";
import type { Worktree } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Menu } from "@/ui/Menu";
import { Section } from "@/ui/Page";
import { ErrorNotice } from "@/ui/States";
import { bringUpToDate } from "./update";

export function ConflictsSection({ worktree }: { worktree: Worktree }) {
  const update = useAct((fromRemote: boolean) => bringUpToDate(worktree.id, fromRemote), { inline: true });
  const fromRemote = {
    label: "Take in what others pushed to its branch",
    icon: CloudDownload,
    run: () => update.run(true),
  };
  return (
    <Section
      title="Conflicts"
      actions={
        <IfOwning>
          <Button small icon={ArrowDownToLine} busy={update.busy} onClick={() => update.run(false)}>
            Update
          </Button>
          <Menu label="More ways to update" entries={[fromRemote]} />
        </IfOwning>
      }
    >
      <ErrorNotice error={update.error} />
      {worktree.conflicts.map(({ id, base, worktrees, files }) => (
        <Callout
          key={id}
          tone="bad"
          text={`It conflicts with ${base ?? `the worktree ${worktrees.find((name) => name !== worktree.name)}`}.`}
          detail={files.map((file) => `\`${file}\``).join("\n")}
        />
      ))}
      {worktree.forecast_problem && <Callout icon={CircleHelp} text={worktree.forecast_problem} />}
      <p className="muted">
        {!worktree.conflicts.length && !worktree.forecast_problem && "None is forecast. "}
        Update merges {worktree.base ?? "its base"} in, and hands any conflict to the agent.
      </p>
    </Section>
  );
}
