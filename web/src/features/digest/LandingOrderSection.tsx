import { Link } from "@tanstack/react-router";
import { CirclePause, ClipboardCopy, GitMerge } from "lucide-react";
import { useState } from "react";
import type { DigestChange, LandingOrder } from "@/api/generated";
import { toSession } from "@/lib/address";
import { Button, IconButton } from "@/ui/Button";
import { Byline } from "@/ui/Byline";
import { copy } from "@/ui/copy";
import { Rows, Section } from "@/ui/Page";
import { Sentence } from "@/ui/Sentence";
import { LineCounts } from "@/ui/Work";
import styles from "./Digest.module.css";
import { LandInOrderDialog } from "./LandInOrderDialog";

type Props = { orders: LandingOrder[]; namesProjects: boolean };

export function LandingOrderSection({ orders, namesProjects }: Props) {
  // As it was when the button was pressed: what has finished since must not land unread.
  const [asked, setAsked] = useState<LandingOrder>();
  return (
    <>
      {orders.map((order) => {
        const { project, places, held, command } = order;
        const title = namesProjects ? `Landing order of ${project}` : "Landing order";
        return (
          <Section
            key={project}
            title={title}
            actions={
              command && (
                <>
                  <IconButton label="Copy the command" icon={ClipboardCopy} onClick={() => copy(command)} />
                  <Button
                    variant="primary"
                    icon={GitMerge}
                    aria-haspopup="dialog"
                    onClick={() => setAsked(order)}
                  >
                    Land in order
                  </Button>
                </>
              )
            }
          >
            {places.length > 0 && (
              <Rows label={title}>
                {places.map((change, place) => (
                  <ChangeRow key={change.worktree_id} change={change} place={place + 1} />
                ))}
              </Rows>
            )}
            {held.length > 0 && (
              <>
                <h3 className={styles.subheading}>Not yet</h3>
                <Rows label={namesProjects ? `Not to land yet in ${project}` : "Not to land yet"}>
                  {held.map((change) => (
                    <ChangeRow key={change.worktree_id} change={change} />
                  ))}
                </Rows>
              </>
            )}
          </Section>
        );
      })}
      {asked && <LandInOrderDialog order={asked} onClose={() => setAsked(undefined)} />}
    </>
  );
}

function ChangeRow({ change, place }: { change: DigestChange; place?: number }) {
  return (
    <li className={styles.entry}>
      <span className={styles.place}>{place ?? <CirclePause />}</span>
      <div className={styles.words}>
        <Link {...toSession(change.session, "change")} data-entry className={styles.name}>
          {change.title}
        </Link>
        <Byline>
          <span>{change.worktree}</span>
          {change.size && <LineCounts added={change.size.added} removed={change.size.removed} />}
        </Byline>
        <p className="muted">
          <Sentence text={change.reason} />
        </p>
      </div>
    </li>
  );
}
