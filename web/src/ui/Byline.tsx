import type { ReactNode } from "react";
import styles from "./Byline.module.css";

/** The line of small facts below a row's title. A `b` in it takes the row's tone. */
export function Byline({ children }: { children: ReactNode }) {
  return <p className={styles.byline}>{children}</p>;
}
