import { RotateCw, SkipForward } from "lucide-react";
import { skipSetup } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { Disclosure } from "@/ui/Disclosure";
import { Facts, Section } from "@/ui/Page";
import { retry, useSetup } from "./queries";
import styles from "./Setup.module.css";
import { SetupLog } from "./SetupLog";

const STATES = {
  running: "Running",
  passed: "Done",
  failed: "Failed",
  skipped: "Skipped, until its lock files or its command change",
};

export function SetupSection({ worktreeId }: { worktreeId: string }) {
  const { data: setup } = useSetup(worktreeId);
  const again = useAct(() => retry(worktreeId));
  const skip = useAct(() => skipSetup(worktreeId));
  if (!setup || setup.state === "none") return null;
  const { state, command, copied, lock_files, problem, process } = setup;
  const isUnsettled = state === "running" || state === "failed";
  const actions = (
    <>
      <IfOwning>
        <Button small icon={RotateCw} busy={again.busy || state === "running"} onClick={() => again.run()}>
          {state === "failed" ? "Retry" : "Run again"}
        </Button>
      </IfOwning>
      {isUnsettled && (
        <IfOwning>
          <Button small icon={SkipForward} busy={skip.busy} onClick={() => skip.run()}>
            Skip
          </Button>
        </IfOwning>
      )}
    </>
  );
  return (
    <Section title="Set-up" actions={actions}>
      <div className={styles.standing}>
        {state === "failed" && problem && <Callout tone="bad" text={problem} />}
        <Facts
          facts={{
            State: STATES[state],
            Command: command && <code>{command}</code>,
            Copied: copied.join(", "),
            "Lock files": lock_files.join(", "),
          }}
        />
        {process && (
          <Disclosure key={process} label="Log" startsOpen={isUnsettled}>
            <SetupLog setup={setup} />
          </Disclosure>
        )}
      </div>
    </Section>
  );
}
