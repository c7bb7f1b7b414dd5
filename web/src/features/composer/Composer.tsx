import { Info } from "lucide-react";
import type { ReactNode } from "react";
import type { Item, SessionDetail } from "@/api/generated";
import { ResumeHere } from "@/features/elsewhere/ResumeHere";
import { whereabouts } from "@/features/opening/whereabouts";
import { useRights } from "@/features/people/rights";
import { useIsPhone } from "@/lib/media";
import { Button } from "@/ui/Button";
import { AgentStatus } from "./AgentStatus";
import styles from "./Composer.module.css";
import { MessageBox } from "./MessageBox";
import { Queue } from "./Queue";
import { useAgentControls } from "./useAgentControls";
import { useDraft } from "./useDraft";
import { useOutbox } from "./useOutbox";

type Props = {
  session: SessionDetail;
  /** Its own in the inbox, once they are known. */
  items: Item[] | undefined;
  onSend: () => void;
  /** Small buttons for the end of the status line. */
  tools: ReactNode;
};

/** The message box, with the queue above it and the Agent's status below. */
export function Composer(props: Props) {
  const { session, tools } = props;
  if (useRights().steers) return <SteeringComposer {...props} />;
  return (
    <>
      <p className={styles.unreachable}>
        <Info />
        This session belongs to {session.owner.name}. You can read it, and comment on its change.
      </p>
      <AgentStatus session={session}>{tools}</AgentStatus>
    </>
  );
}

function SteeringComposer({ session, items, onSend, tools }: Props) {
  const draft = useDraft(session.id);
  const outbox = useOutbox(session, draft);
  const controls = useAgentControls(session);
  const { pickUp } = controls;
  const isPhone = useIsPhone();
  const isOutOfReach = session.outside && !(session.ended && session.harness);
  return (
    <>
      <Queue session={session} items={items} draft={draft} outbox={outbox} />
      {isOutOfReach ? (
        <p className={styles.unreachable}>
          <Info />
          {session.conversation
            ? "This conversation was started outside roost."
            : `This agent ${whereabouts(session)}, so write to it where it runs. Its questions can be answered here.`}
          {session.conversation && <ResumeHere id={session.id} />}
        </p>
      ) : (
        <MessageBox session={session} draft={draft} outbox={outbox} controls={controls} onSend={onSend} />
      )}
      <AgentStatus session={session}>
        {pickUp && (
          <Button
            small
            variant="ghost"
            aria-label={pickUp.label}
            icon={pickUp.icon}
            busy={pickUp.busy}
            onClick={() => pickUp.run()}
          >
            {isPhone ? "Pick up" : pickUp.label}
          </Button>
        )}
        {tools}
      </AgentStatus>
    </>
  );
}
