import { type Quota, useGetQuotas } from "@/api/generated";
import { moment } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Section } from "@/ui/Page";
import { ErrorNotice } from "@/ui/States";
import { Ago } from "@/ui/Time";
import styles from "./Quotas.module.css";

const resetWords = (at: string | null) => (at ? `Resets ${moment(at)}` : "Its reset time was not told");

/** Nothing while no harness has told of one, as with an API key. */
export function Quotas() {
  const quotas = useGetQuotas({ query: { meta: { follows: ({ type }) => type === "quota.changed" } } });
  if (quotas.isError) return <ErrorNotice error={quotas.error} />;
  if (!quotas.data?.length) return null;
  return (
    <div className={styles.quotas}>
      <Section title="Quotas">
        <ul aria-label="Quotas" className={styles.cards}>
          {quotas.data.map((quota) => (
            <Card key={quota.agent} quota={quota} />
          ))}
        </ul>
      </Section>
    </div>
  );
}

function Card({ quota: { agent, windows, seen_at, limit } }: { quota: Quota }) {
  return (
    <li className={styles.card}>
      <p className={styles.line}>
        <strong className="truncate">{agent}</strong>
        {limit && <Badge tone="bad">At its limit</Badge>}
      </p>
      {limit && !windows.some(({ resets_at }) => resetWords(resets_at) === resetWords(limit.resets_at)) && (
        <p>{resetWords(limit.resets_at)}</p>
      )}
      {windows.map(({ name, used_percent, resets_at }) => (
        <div key={name}>
          <p className={styles.line}>
            <span>{name}</span>
            <span>{Math.round(used_percent)}% used</span>
          </p>
          <span className={styles.track}>
            <span style={{ width: `${Math.min(used_percent, 100)}%` }} />
          </span>
          <p className={styles.aside}>{resetWords(resets_at)}</p>
        </div>
      ))}
      {seen_at && windows.length > 0 && (
        <p className={styles.aside}>
          As told <Ago at={seen_at} />
        </p>
      )}
    </li>
  );
}
