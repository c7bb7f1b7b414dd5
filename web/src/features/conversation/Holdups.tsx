import { Link } from "@tanstack/react-router";
import { CirclePause, Hand, RotateCw, SquareTerminal } from "lucide-react";
import { type Item, type SessionDetail, sendMessage, type Waiting } from "@/api/generated";
import { Answer } from "@/features/answering/Answer";
import { FirstMessage } from "@/features/opening/FirstMessage";
import { IfSteering } from "@/features/people/rights";
import { toSession, toSettings } from "@/lib/address";
import { useAct } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Sentence } from "@/ui/Sentence";
import { Remaining } from "@/ui/Time";
import { OpenAsk } from "./AskCard";
import { Halted, Upcoming } from "./Minding";
import { NeedsYou } from "./NeedsYou";
import styles from "./NeedsYou.module.css";

type Holdup = { title: string; advice: string; mayGoOn?: boolean };

const HOLDUPS: Partial<Record<Waiting["kind"], Holdup>> = {
  trust: { title: "Asks whether you trust its folder", advice: "Answer that in its terminal." },
  startup: { title: "Held up as it starts", advice: "See what it shows, or stop it and resume it." },
  sign_in: {
    title: "Needs you to sign in",
    advice: "Sign in to its harness or give it its key, then tell it to go on.",
    mayGoOn: true,
  },
  limit: {
    title: "Hit a usage limit",
    advice: "Tell it to go on once the limit resets, or resume it with another harness from its menu.",
    mayGoOn: true,
  },
  capacity: {
    title: "Its model is at capacity",
    advice: "Tell it to go on in a moment, or choose another model.",
    mayGoOn: true,
  },
  error: { title: "Hit an error", advice: "Tell it to go on, or say what to do instead.", mayGoOn: true },
  first_message: { title: "Has not picked up its task", advice: "Send it a message that tells it to begin." },
};

/** What the session waits for outside its transcript. `items` are those of the inbox that no part shows. */
export function Holdups({ session, items }: { session: SessionDetail; items: Item[] }) {
  const { waiting, halt, next_step } = session;
  const holdup = waiting && !halt && !next_step && !session.queued && HOLDUPS[waiting.kind];
  return (
    <>
      {items.map(({ id, kind, reason, choices }) =>
        kind === "request" ? (
          <NeedsYou key={id} icon={Hand} title="Has a request">
            <p className={styles.words}>{reason}</p>
            <Answer item={id} kind={kind} choices={choices} />
          </NeedsYou>
        ) : (
          (kind === "permission" || kind === "question") && (
            <OpenAsk
              key={id}
              item={id}
              kind={kind}
              text={reason}
              choices={choices}
              expiry={waiting?.expires_at}
            />
          )
        ),
      )}
      {halt && session.stage !== "done" && <Halted session={session} halt={halt} />}
      {next_step && <Upcoming step={next_step} />}
      {holdup &&
        (session.app ? (
          <FirstMessage session={session} />
        ) : (
          <HeldUp session={session} waiting={waiting} {...holdup} />
        ))}
    </>
  );
}

function HeldUp({
  session,
  waiting,
  title,
  advice,
  mayGoOn,
}: Holdup & { session: SessionDetail; waiting: Waiting }) {
  const goOn = useAct(() => sendMessage(session.id, { text: "Go on." }));
  const { kind, reason, resets_at } = waiting;
  return (
    <NeedsYou
      icon={CirclePause}
      title={title}
      aside={
        resets_at && (
          <>
            Resets in <Remaining until={resets_at} />
          </>
        )
      }
    >
      <p className={styles.words}>
        <Sentence text={reason} />
      </p>
      <p className={styles.advice}>{advice}</p>
      <IfSteering>
        <div className={styles.buttons}>
          {mayGoOn && !session.outside && (
            <Button variant="attention" icon={RotateCw} busy={goOn.busy} onClick={() => goOn.run()}>
              Go on
            </Button>
          )}
          {session.mode === "terminal" && !session.outside && (
            <Link
              {...toSession(session.id, "terminal")}
              className={buttonClass(mayGoOn ? "plain" : "attention")}
            >
              <SquareTerminal />
              Open its terminal
            </Link>
          )}
          {kind === "sign_in" && (
            <Link {...toSettings("harnesses")} className={buttonClass()}>
              See the harnesses
            </Link>
          )}
        </div>
      </IfSteering>
    </NeedsYou>
  );
}
