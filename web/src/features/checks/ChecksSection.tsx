import { Link } from "@tanstack/react-router";
import { History, Play } from "lucide-react";
import { runChecks, useGetCheckRun, type Worktree } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { toSettings } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { Loaded } from "@/ui/States";
import { CheckResults } from "./CheckResults";

export function ChecksSection({ worktree }: { worktree: Worktree }) {
  const check = useAct(() => runChecks(worktree.id, {}));
  const run = (
    <Button small icon={Play} busy={check.busy || worktree.checks === "running"} onClick={() => check.run()}>
      Run checks
    </Button>
  );
  return (
    <Section title="Checks" actions={<IfOwning>{run}</IfOwning>}>
      {worktree.checks === "stale" && (
        <Callout icon={History} text="The files or the commands have changed since this run." />
      )}
      {worktree.check_run === null ? (
        <>
          <p className="muted">
            <Sentence text={worktree.checks_reason ?? "None has run yet."} />
          </p>
          <p>
            <Link {...toSettings("projects")} className={buttonClass("plain", true)}>
              The project's settings
            </Link>
          </p>
        </>
      ) : (
        <NumberedRun number={worktree.check_run} />
      )}
    </Section>
  );
}

function NumberedRun({ number }: { number: number }) {
  const query = useGetCheckRun(number);
  return (
    <Loaded query={query} label="the checks">
      {(run) => <CheckResults run={run} />}
    </Loaded>
  );
}
