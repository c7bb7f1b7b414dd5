import { memo } from "react";
import { RightsTo, Whose } from "@/features/people/rights";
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
import styles from "./SessionRow.module.css";

/** A card as a line of a list, or as two where that is narrow. */
export const SessionRow = memo(function SessionRow({ card, isOpen }: CardProps) {
  const line = lineOf(card);
  return (
    <RightsTo subject={card}>
      <li className={styles.row} data-open={isOpen} data-archived={card.lane === "archived"}>
        <TypeIcon card={card} />
        <div className={styles.words}>
          <TitleLink card={card} isOpen={isOpen} className="truncate" />
          {line && <span className={styles.line}>{line}</span>}
        </div>
        <div className={styles.facts}>
          <span className={styles.badge}>
            <StatusBadge bare badge={card.badge} putAside={!card.item} />
          </span>
          <span className={styles.where}>
            #{card.number} {card.project}
            <Whose owner={card.owner} />
          </span>
          <span className={styles.change}>
            <Plan card={card} />
            <Size card={card} />
            <Standing brief card={card} />
            <NextStep card={card} />
          </span>
        </div>
        <span className={styles.when}>
          <Ago short at={card.changed_at} />
        </span>
        <Asking card={card} className={styles.asking} />
        <ArchiveButton card={card} className={styles.archive} />
      </li>
    </RightsTo>
  );
});
