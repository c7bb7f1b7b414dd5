import { Bird, Bot, User } from "lucide-react";
import { useMemo, useState } from "react";
import { Virtualizer } from "virtua";
import type { Event } from "@/api/generated";
import { counted } from "@/lib/format";
import { Checkbox } from "@/ui/Field";
import { Ago } from "@/ui/Time";
import styles from "./EventList.module.css";
import { eventWords, isBookkeeping } from "./eventWords";

/** Takes them oldest first, as the API lists them, and shows the newest first. */
export function EventList({ events }: { events: Event[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const notable = useMemo(() => events.filter((event) => !isBookkeeping(event)), [events]);
  const shown = useMemo(() => [...(showsAll ? events : notable)].reverse(), [events, notable, showsAll]);
  const routine = events.length - notable.length;
  if (!events.length) return <p className="muted">Nothing has happened yet.</p>;
  return (
    <div className={styles.events}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section aria-label="Events, newest first" tabIndex={0} className={styles.scroller}>
        <Virtualizer as="ol" item="li" data={shown}>
          {(event) => <EventLine key={event.number} event={event} />}
        </Virtualizer>
      </section>
      {routine > 0 && (
        <Checkbox
          label={`Show ${counted(routine, "routine event")} too`}
          checked={showsAll}
          onChange={setShowsAll}
        />
      )}
    </div>
  );
}

export function EventLine({ event }: { event: Event }) {
  const [what, detail] = eventWords(event);
  const [Icon, who] =
    event.actor === "agent"
      ? [Bot, "Agent"]
      : event.actor === "roost"
        ? [Bird, "roost"]
        : [User, event.actor_name === "you" ? "You" : event.actor_name];
  return (
    <div className={styles.line}>
      <span className={styles.who}>
        <Icon />
        {who}
      </span>
      <p>
        {what} {detail && <span className="muted">{detail.trim().split("\n", 1)}</span>}
      </p>
      <Ago at={event.at} />
    </div>
  );
}
