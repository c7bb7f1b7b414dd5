import type { LaunchStep } from "@/api/generated";
import { LaunchSteps } from "@/features/setup/LaunchSteps";
import { Button } from "@/ui/Button";
import { Keys } from "@/ui/Keys";
import styles from "./StartFooter.module.css";

type Props = {
  launch: { steps: LaunchStep[]; busy: boolean };
  /** What it says while it is busy. */
  doing: string;
  disabled: boolean;
  onCancel: () => void;
};

/** Of a dialog that starts agents: how the launch goes, Cancel and Start. */
export function StartFooter({ launch, doing, disabled, onCancel }: Props) {
  return (
    <>
      <LaunchSteps steps={launch.steps} />
      <span role="status" className={styles.progress}>
        {launch.busy && doing}
      </span>
      <Button onClick={onCancel}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={disabled} busy={launch.busy}>
        Start
        <Keys keys="$mod+Enter" />
      </Button>
    </>
  );
}
