import { Link } from "@tanstack/react-router";
import { GitMerge } from "lucide-react";
import type { DigestEntry, DigestHandBack } from "@/api/generated";
import { isAnswerable } from "@/features/answering/Answer";
import { KINDS } from "@/features/inbox/kinds";
import { toComparison, toSession, toTask } from "@/lib/address";
import { worded } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { buttonClass } from "@/ui/Button";
import { Byline } from "@/ui/Byline";
import { Sentence } from "@/ui/Sentence";
import { Ago, Remaining } from "@/ui/Time";
import { ChecksBadge, LineCounts } from "@/ui/Work";
import styles from "./Digest.module.css";
import type { Heading } from "./headings";

type Props = { entry: DigestEntry; heading: Heading; namesProject: boolean };

function destinationOf({ session, task, item, hand_back, comparison }: DigestEntry) {
  if (comparison) return toComparison(comparison);
  if (session && hand_back) return toSession(session, hand_back.claim ? "report" : "change");
  if (session) return toSession(session, item ? KINDS[item.kind].tab : undefined);
  if (item) return { to: "/inbox", search: { item: item.id } } as const;
  return task ? toTask(task) : ({ to: "/worktrees" } as const);
}

/** Nothing is answered here: these rows move as work goes on, and those of the inbox hold still. */
function nextStepOf({ session, item, hand_back, comparison }: DigestEntry, { name }: Heading) {
  if (session && hand_back) {
    if (name === "decisions") return { label: "Answer", to: toSession(session, "report") };
    if (name === "failed") return { label: "See the checks", to: toSession(session, "change") };
    return hand_back.waits && name !== "running" && { label: "Review", to: toSession(session, "change") };
  }
  if (comparison) return { label: "Compare them", to: toComparison(comparison) };
  if (!item) return;
  const label = isAnswerable(item.kind) ? "Answer" : "See to it";
  return { label, to: { to: "/inbox", search: { item: item.id } } as const };
}

export function EntryRow({ entry, heading, namesProject }: Props) {
  const { item, hand_back, why } = entry;
  const kind = item && !hand_back ? KINDS[item.kind] : undefined;
  const Icon = kind?.icon ?? heading.icon;
  const word = kind?.word ?? (heading.name === "running" && !hand_back && entry.badge?.label);
  const step = nextStepOf(entry, heading);
  const questions = heading.name === "decisions" ? (hand_back?.claim?.questions ?? []) : [];
  return (
    <li className={styles.entry} data-tone={heading.tone}>
      <Icon className={styles.emblem} />
      <div className={styles.words}>
        <h3>
          <Link {...destinationOf(entry)} data-entry>
            {entry.title}
          </Link>
        </h3>
        <Byline>
          {word && <b>{word}</b>}
          {namesProject && <span>{entry.project}</span>}
          {(entry.number || (entry.task && !item)) && <span>{entry.task ?? `#${entry.number}`}</span>}
          {entry.contender && <span>Contender {entry.contender}</span>}
          <Ago at={entry.at} />
        </Byline>
        {why && (
          <p className={styles.why}>
            {item?.kind === "permission" ? <code>{why}</code> : <Sentence text={why} />}
          </p>
        )}
        {item?.resets_at && (
          <p className="muted">
            It resets in <Remaining until={item.resets_at} />.
          </p>
        )}
        {questions.length > 0 && (
          <ul aria-label="Its questions" className={styles.questions}>
            {questions.map((question, place) => (
              <li key={String(place)}>
                <Sentence text={question} />
              </li>
            ))}
          </ul>
        )}
        {hand_back && <ResultAndClaim work={hand_back} />}
      </div>
      {step && (
        <Link {...step.to} className={buttonClass("plain", true)}>
          {step.label}
        </Link>
      )}
    </li>
  );
}

function ResultAndClaim({ work: { checks, size, landed, claim } }: { work: DigestHandBack }) {
  return (
    <dl className={styles.sides}>
      <dt>roost found</dt>
      <dd className={styles.result}>
        <ChecksBadge bare checks={checks} />
        {size && <LineCounts added={size.added} removed={size.removed} />}
        {landed && (
          <Badge bare tone="landed" icon={GitMerge}>
            Landed
          </Badge>
        )}
      </dd>
      <dt>Agent says</dt>
      <dd className={styles.claim}>
        {claim ? (
          <Sentence text={`${worded(claim.outcome)}: ${claim.summary}`} />
        ) : (
          "Nothing: it has no report."
        )}
      </dd>
    </dl>
  );
}
