import type { Event, Evidence, SessionDetail } from "@/api/generated";
import { whereabouts } from "@/features/opening/whereabouts";
import { moment } from "@/lib/format";
import { StatusBadge } from "@/ui/StatusBadge";
import { Elapsed } from "@/ui/Time";
import styles from "./Details.module.css";
import { EventLine } from "./EventList";
import { endingWords } from "./eventWords";

const LAST_CHANGES = 6;

const SOURCES: Record<Evidence["source"], string> = {
  hook: "a hook of the agent's",
  protocol: "a line of the agent's protocol",
  screen: "its screen",
  transcript: "its transcript",
  process: "its process",
  tool: "its call of a tool",
  roost: "roost's own record",
};

/** What `roost why` prints. */
export function WhyThisStatus({ session, events }: { session: SessionDetail; events: Event[] }) {
  const { evidence, waiting, ended, trouble } = session;
  const changes = events.filter(({ type }) => type === "session.activity").slice(-LAST_CHANGES);
  const reason = trouble ?? (ended ? endingWords(ended) : waiting?.reason.trim().split("\n", 1)[0]);
  return (
    <div className={styles.why}>
      <div className={styles.status}>
        <StatusBadge badge={session.badge} />
        <span className="muted">
          {session.activity} for <Elapsed since={session.since} />, at stage {session.stage}
        </span>
      </div>
      {reason && <p className={styles.reason}>{reason}</p>}
      {waiting?.resets_at && <p>The limit resets at {moment(waiting.resets_at)}.</p>}
      {session.activity === "unknown" && !trouble ? (
        <p className="muted">
          {session.cloud?.account ??
            `Its agent ${whereabouts(session)}. roost hears only its calls of tools.`}
        </p>
      ) : (
        evidence && (
          <figure>
            <figcaption className="muted">From {SOURCES[evidence.source]}</figcaption>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
            <pre tabIndex={0}>{evidence.text}</pre>
          </figure>
        )
      )}
      {changes.length > 0 && (
        <details>
          <summary>Its last changes</summary>
          {changes.reverse().map((event) => (
            <EventLine key={event.number} event={event} />
          ))}
        </details>
      )}
    </div>
  );
}
