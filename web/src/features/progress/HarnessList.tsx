import { Link } from "@tanstack/react-router";
import {
  AppWindow,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleX,
  Gauge,
  Hourglass,
  KeyRound,
  type LucideIcon,
  RefreshCw,
} from "lucide-react";
import { type HarnessHealth, lookAtHarnesses, type Status } from "@/api/generated";
import { IfOperator } from "@/features/people/rights";
import { toSession } from "@/lib/address";
import { moment, withoutFlags } from "@/lib/format";
import { useAct } from "@/lib/useAct";
import { Badge, type Tone } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Sentence } from "@/ui/Sentence";
import { Ago } from "@/ui/Time";
import { switchOff } from "./queries";
import styles from "./Status.module.css";

/** Being signed out is no alarm: people install harnesses that they don't use. */
export const LOOKS: Record<HarnessHealth["state"], { tone: Tone; icon: LucideIcon; isWell?: boolean }> = {
  sign_in: { tone: "bad", icon: KeyRound },
  limit: { tone: "bad", icon: Hourglass },
  capacity: { tone: "bad", icon: Gauge },
  silent: { tone: "bad", icon: CircleX },
  signed_out: { tone: "neutral", icon: KeyRound },
  ready: { tone: "good", icon: CircleCheck, isWell: true },
  installed: { tone: "neutral", icon: CircleDot, isWell: true },
  in_use: { tone: "neutral", icon: CircleDot, isWell: true },
  app: { tone: "neutral", icon: AppWindow },
  missing: { tone: "neutral", icon: CircleDashed },
};

export function HarnessList({ status, onLeave }: { status: Status; onLeave: () => void }) {
  const look = useAct(() => lookAtHarnesses({ again: true }));
  return (
    <>
      <ul className={styles.harnesses}>
        {status.harnesses.map((harness) => (
          <Harness key={harness.name} harness={harness} onLeave={onLeave} />
        ))}
      </ul>
      <p className={styles.note}>roost learns of a limit or an outage only when a session meets it.</p>
      <div className={styles.footer}>
        <span>
          {status.looked_at ? (
            <>
              Last look: <Ago at={status.looked_at} />
            </>
          ) : (
            "Looking…"
          )}
        </span>
        <Button small variant="ghost" icon={RefreshCw} busy={look.busy} onClick={() => look.run()}>
          Look again
        </Button>
        <IfOperator>
          <Button small variant="ghost" onClick={() => switchOff("status")}>
            Switch off
          </Button>
        </IfOperator>
      </div>
    </>
  );
}

function Harness({ harness, onLeave }: { harness: HarnessHealth; onLeave: () => void }) {
  const { title, version, live, state, words, detail, remedy, resets_at, held_up } = harness;
  const { tone, icon } = LOOKS[state];
  return (
    <li>
      <div className={styles.head}>
        <b>{title}</b>
        <span className="truncate">{[version, live && `${live} live`].filter(Boolean).join(" · ")}</span>
        <Badge tone={tone} icon={icon}>
          {words}
        </Badge>
      </div>
      {(state !== "missing" || !remedy) && <p>{detail}</p>}
      {state === "limit" && (
        <p>{resets_at ? `It resets ${moment(resets_at)}.` : "It didn't say when that resets."}</p>
      )}
      {remedy && (
        <p>
          <Sentence text={withoutFlags(remedy)} />
        </p>
      )}
      {held_up.map(({ id, number, title }) => (
        <Link key={id} {...toSession(id)} className="truncate" onClick={onLeave}>
          #{number} {title}
        </Link>
      ))}
    </li>
  );
}
