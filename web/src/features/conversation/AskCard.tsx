import { Hand, type LucideIcon, MessageCircleQuestionMark, Shield, ShieldCheck, ShieldX } from "lucide-react";
import type { Ask } from "@/api/generated";
import { Answer } from "@/features/answering/Answer";
import { IfSteering, useRights } from "@/features/people/rights";
import { Sentence } from "@/ui/Sentence";
import { Remaining } from "@/ui/Time";
import { NeedsYou } from "./NeedsYou";
import styles from "./NeedsYou.module.css";
import { useReading } from "./reading";

export function AskCard({ ask }: { ask: Ask }) {
  const expiry = useReading().session.waiting?.expires_at;
  return ask.state === "open" ? <OpenAsk {...ask} expiry={expiry} /> : <SettledAsk ask={ask} />;
}

type OpenProps = Pick<Ask, "item" | "kind" | "text" | "choices"> & { expiry?: string | null };

export function OpenAsk({ item, kind, text, choices, expiry }: OpenProps) {
  const answer = (
    <IfSteering>
      <Answer key={item} item={item} kind={kind} choices={choices} />
    </IfSteering>
  );
  if (kind === "permission") {
    return (
      <NeedsYou icon={Hand} title="Needs permission">
        <pre className={styles.command}>{text}</pre>
        {answer}
      </NeedsYou>
    );
  }
  return (
    <NeedsYou
      icon={MessageCircleQuestionMark}
      title="Has a question"
      aside={
        expiry && (
          <>
            Expires in <Remaining until={expiry} />
          </>
        )
      }
    >
      <p className={styles.words}>
        <Sentence text={text} />
      </p>
      {answer}
    </NeedsYou>
  );
}

function outcomeOf({ kind, state }: Ask): [LucideIcon, string] {
  if (state === "allowed") return [ShieldCheck, "Allowed"];
  if (state === "denied") return [ShieldX, "Denied"];
  return [kind === "question" ? MessageCircleQuestionMark : Shield, "Asked"];
}

function SettledAsk({ ask }: { ask: Ask }) {
  const [Icon, outcome] = outcomeOf(ask);
  const { speaker } = useRights();
  return (
    <div className={styles.settled}>
      <Icon />
      <b>{outcome}</b>
      <div>
        <p>{ask.kind === "permission" ? <code>{ask.text}</code> : <Sentence text={ask.text} />}</p>
        {ask.answer && <p className={styles.answer}>{`${speaker}: ${ask.answer}`}</p>}
        {ask.state === "closed" && <p>Settled in the terminal, or it stopped waiting.</p>}
      </div>
    </div>
  );
}
