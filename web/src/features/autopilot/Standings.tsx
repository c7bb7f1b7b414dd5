import { Link } from "@tanstack/react-router";
import { Activity, CircleCheck, CircleDashed, Hand, Hourglass, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Autopilot, AutopilotTask } from "@/api/generated";
import { RightsTo } from "@/features/people/rights";
import { toSession, toTask } from "@/lib/address";
import { Badge, type Tone } from "@/ui/Badge";
import { buttonClass } from "@/ui/Button";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import styles from "./Autopilot.module.css";
import { AutopilotMark } from "./AutopilotMark";
import { StartNowButton } from "./Queued";

const STATES: Record<AutopilotTask["state"], [Tone, LucideIcon, string]> = {
  needs_you: ["needs-you", Hand, "Needs you"],
  running: ["working", Activity, "Running"],
  waiting: ["neutral", Hourglass, "Waiting"],
  handed_back: ["good", CircleCheck, "Handed back"],
  unmarked: ["neutral", CircleDashed, "Not marked"],
};

export function Standings({ autopilot: { tasks, queued, project } }: { autopilot: Autopilot }) {
  return (
    <>
      {queued.length > 0 && (
        <Section title="Queued launches">
          <Rows label="Queued launches">
            {queued.map(({ id, number, title, owner, steerers }) => (
              <Row key={id} name={<Link {...toSession(id)}>{`#${number} ${title}`}</Link>}>
                <RightsTo subject={{ owner, steerers }}>
                  <StartNowButton sessionId={id} />
                </RightsTo>
              </Row>
            ))}
          </Rows>
        </Section>
      )}
      <Section
        title="Tasks"
        about={tasks.length ? undefined : "There are no open tasks."}
        actions={
          <Link to="/tasks" search={{ project, dialog: "new" }} className={buttonClass("plain", true)}>
            New task
          </Link>
        }
      >
        <Rows label="Tasks">
          {tasks.map((task) => (
            <TaskRow key={task.key} task={task} />
          ))}
        </Rows>
      </Section>
    </>
  );
}

function TaskRow({ task: { key, title, state, reason, session, keepers } }: { task: AutopilotTask }) {
  const [tone, icon, word] = STATES[state];
  const name = (
    <Link {...(session ? toSession(session) : toTask(key))}>
      <span className="muted">{key}</span> {title}
    </Link>
  );
  return (
    <Row name={name} reason={reason}>
      <Badge tone={tone} icon={icon}>
        {word}
      </Badge>
      <RightsTo subject={keepers}>
        <AutopilotMark taskKey={key} isMarked={state !== "unmarked"} />
      </RightsTo>
    </Row>
  );
}

function Row({ name, reason, children }: { name: ReactNode; reason?: string; children: ReactNode }) {
  return (
    <li>
      <div className={styles.words}>
        {name}
        {reason && (
          <p className={styles.reason}>
            <Sentence text={reason} />
          </p>
        )}
      </div>
      <div className={styles.controls}>{children}</div>
    </li>
  );
}
