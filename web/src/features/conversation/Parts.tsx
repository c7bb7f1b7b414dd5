import { Brain, Copy, Info, ListChecks } from "lucide-react";
import { memo } from "react";
import type { Plan, Words } from "@/api/generated";
import { useRights } from "@/features/people/rights";
import { IconButton } from "@/ui/Button";
import { copy } from "@/ui/copy";
import { Markdown } from "@/ui/Markdown";
import { Sentence } from "@/ui/Sentence";
import { Ago } from "@/ui/Time";
import { Steps } from "@/ui/Work";
import { AskCard } from "./AskCard";
import { Card } from "./Card";
import styles from "./Parts.module.css";
import { Pictures } from "./Pictures";
import type { Part } from "./part";
import { useReading } from "./reading";
import { SummaryCard } from "./SummaryCard";
import { ToolCard } from "./ToolCard";

export const PartView = memo(function PartView({ part }: { part: Part }) {
  switch (part.kind) {
    case "user":
      return <FromUser words={part} />;
    case "agent":
      return <FromAgent words={part} />;
    case "reasoning":
      return <Reasoning words={part} />;
    case "tool":
      return <ToolCard call={part} />;
    case "plan":
      return <PlanCard plan={part} />;
    case "permission":
    case "question":
      return <AskCard ask={part} />;
    case "summary":
      return <SummaryCard summary={part} />;
    case "notice":
      return (
        <div className={styles.notice}>
          <Info />
          <p>
            <Sentence text={part.text} />
          </p>
        </div>
      );
  }
});

const LONG = { characters: 900, lines: 12 };

/** As it was typed: a pasted log or a glob isn't Markdown. */
function FromUser({ words: { number, text, images, at } }: { words: Words }) {
  const { opened, setOpen, marked } = useReading();
  const { speaker } = useRights();
  const isLong = text.length > LONG.characters || text.split("\n").length > LONG.lines;
  const isWhole = !isLong || (opened[number] ?? number === marked);
  return (
    <article aria-label={speaker} className={styles.user}>
      <div className={styles.byline}>
        <b>{speaker}</b>
        <Ago at={at} />
      </div>
      <p className={styles.typed} data-whole={isWhole}>
        {text}
      </p>
      {isLong && (
        <button
          type="button"
          className={styles.more}
          aria-expanded={isWhole}
          onClick={() => setOpen(String(number), !isWhole)}
        >
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}
      <Pictures pictures={images} />
    </article>
  );
}

function FromAgent({ words: { text, images, streaming } }: { words: Words }) {
  return (
    <article aria-label="Agent" aria-busy={streaming} className={styles.agent}>
      <Markdown text={text} />
      <Pictures pictures={images} />
      <IconButton
        small
        label="Copy the message"
        icon={Copy}
        className={styles.copy}
        onClick={() => copy(text)}
      />
    </article>
  );
}

function Reasoning({ words: { number, text, streaming } }: { words: Words }) {
  const lines = text.trim().split("\n");
  const glimpse = (streaming ? lines.at(-1) : lines[0])?.slice(0, 200).replace(/[*`]/g, "");
  return (
    <Card name={number} icon={Brain} title={streaming ? "Thinking" : "Thought"} subject={glimpse} look="bare">
      <Markdown text={text} className={styles.reasoning} />
    </Card>
  );
}

function PlanCard({ plan: { number, steps } }: { plan: Plan }) {
  const done = steps.filter((step) => step.done).length;
  const next = steps.find((step) => !step.done);
  const subject = `${done} of ${steps.length} done${next ? ` · ${next.text}` : ""}`;
  return (
    <Card name={number} icon={ListChecks} title="Plan" subject={subject} look="bare">
      <div className={styles.steps}>
        <Steps steps={steps} />
      </div>
    </Card>
  );
}
