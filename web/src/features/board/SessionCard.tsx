import { memo } from "react";
import { RightsTo, Whose } from "@/features/people/rights";
import { Avatar } from "@/ui/Avatar";
import { StatusBadge } from "@/ui/StatusBadge";
import { Ago } from "@/ui/Time";
import {
  ArchiveButton,
  Asking,
  type CardProps,
  lineOf,
  NextStep,
  Plan,
  Size,
  Standing,
  TitleLink,
  TypeIcon,
} from "./CardParts";
import styles from "./SessionCard.module.css";

export const SessionCard = memo(function SessionCard({ card, isOpen }: CardProps) {
  const isArchived = card.lane === "archived";
  const line = lineOf(card);
  return (
    <RightsTo subject={card}>
      <li
        className={styles.card}
        data-open={isOpen}
        data-asks={card.badge.kind === "asking" && Boolean(card.item)}
        data-archived={isArchived}
      >
        <div className={styles.about}>
          <TypeIcon card={card} />
          <span className="truncate">
            <span className={styles.number}>#{card.number}</span> {card.project}
            <Whose owner={card.owner} />
            {card.task && <span className={styles.task}> · {card.task}</span>}
          </span>
          <span className={styles.when}>
            <Size card={card} />
            <Ago short at={card.changed_at} />
            {card.harness && <Avatar agent={card.agent} harness={card.harness} />}
          </span>
        </div>
        <TitleLink card={card} isOpen={isOpen} className={styles.title} />
        {line && !isArchived && <p className={styles.line}>{line}</p>}
        <div className={styles.facts}>
          <StatusBadge badge={card.badge} putAside={!card.item} />
          {!isArchived && (
            <>
              <Plan card={card} />
              <Standing card={card} />
            </>
          )}
          <NextStep card={card} />
        </div>
        <Asking card={card} className={styles.asking} />
        <ArchiveButton card={card} className={styles.archive} />
      </li>
    </RightsTo>
  );
});
