import { Link } from "@tanstack/react-router";
import { Hourglass, Play } from "lucide-react";
import { type Session, startSessionNow } from "@/api/generated";
import { IfSteering } from "@/features/people/rights";
import { tellNotices, useAct } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import styles from "./Autopilot.module.css";

export async function startNow(sessionId: string): Promise<void> {
  tellNotices((await startSessionNow(sessionId)).notices);
}

/** Past the limit on live agents. */
export function StartNowButton({ sessionId }: { sessionId: string }) {
  const start = useAct(() => startNow(sessionId));
  return (
    <IfSteering>
      <Button small icon={Play} busy={start.busy} onClick={() => start.run()}>
        Start now
      </Button>
    </IfSteering>
  );
}

/** One that waits for something has had its seat, and could not start. */
export function QueuedNotice({ session }: { session: Session }) {
  return (
    <div role="status" className={styles.queued}>
      <Callout
        tone="neutral"
        icon={Hourglass}
        text={
          session.waiting
            ? "Its turn came, and it could not start."
            : "It is queued by the limit on live agents."
        }
        detail={session.waiting?.reason ?? "It starts by itself when there is room."}
      >
        <StartNowButton sessionId={session.id} />
        <Link to="/autopilot" search={{ project: session.project }} className={buttonClass("ghost", true)}>
          See the limits
        </Link>
      </Callout>
    </div>
  );
}
