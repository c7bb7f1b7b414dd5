import { CirclePause, Clock, RotateCw } from "lucide-react";
import type { Halt, NextStep, SessionDetail } from "@/api/generated";
import { IfSteering } from "@/features/people/rights";
import { tellToGoOn } from "@/features/session/goOn";
import { moment } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { NeedsYou } from "./NeedsYou";
import styles from "./NeedsYou.module.css";

const TITLES: Record<Halt["kind"], string> = {
  stalled: "Has stalled",
  budget: "Has reached a budget",
  error: "Hit an error",
};

export function Halted({ session, halt }: { session: SessionDetail; halt: Halt }) {
  const goOn = useAct(() => tellToGoOn(session.id, "Go on.", !session.ended || session.mode === "chat"));
  return (
    <NeedsYou icon={CirclePause} title={TITLES[halt.kind]}>
      <p className={styles.words}>{halt.reason}</p>
      <p className={styles.advice}>{halt.remedy}</p>
      <div className={styles.buttons}>
        <IfSteering>
          <Button variant="attention" icon={RotateCw} busy={goOn.busy} onClick={() => goOn.run()}>
            Go on
          </Button>
        </IfSteering>
      </div>
    </NeedsYou>
  );
}

/** What roost will do by itself, for which nobody is needed. */
export function Upcoming({ step: { text, at, held_by } }: { step: NextStep }) {
  const detail = held_by ? `It waits for a seat: ${held_by}` : `Due ${moment(at)}.`;
  return <Callout tone="neutral" icon={Clock} text={text} detail={detail} />;
}
