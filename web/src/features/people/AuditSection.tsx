import { ScrollText } from "lucide-react";
import { useReadAuditLog } from "@/api/generated";
import { useStanding } from "@/api/me";
import { useParam } from "@/lib/address";
import { moment } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Rows, Section } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/States";
import styles from "./People.module.css";

const PAGE = 50;

export function AuditSection() {
  const { isOperator } = useStanding();
  const [before, turnTo] = useParam("before");
  const entries = useReadAuditLog(
    { before: Number(before) || undefined, limit: PAGE },
    { query: { meta: { follows: () => true, eventless: true, delay: 1000 } } },
  );
  const last = entries.data?.[PAGE - 1];
  return (
    <Section
      title="Audit log"
      about={`Administrative actions ${isOperator ? "on this server" : "in your organization"}, newest first.`}
      actions={before && <Button onClick={() => turnTo(undefined, { push: true })}>Newest</Button>}
    >
      <Loaded query={entries} label="the audit log">
        {(all) =>
          all.length ? (
            <Rows label="Audit log">
              {all.map(({ number, at, actor, action, text, organization }) => (
                <li key={number}>
                  <div className={styles.entry}>
                    <p>{text}</p>
                    <p className={styles.facts}>
                      <strong>{actor}</strong>
                      <time dateTime={at}>{moment(at)}</time>
                      {isOperator && organization && <span>in {organization}</span>}
                      <code>{action}</code>
                    </p>
                  </div>
                </li>
              ))}
            </Rows>
          ) : (
            <EmptyState icon={ScrollText} title="No entries" />
          )
        }
      </Loaded>
      {last && (
        <div>
          <Button onClick={() => turnTo(String(last.number), { push: true })}>Older</Button>
        </div>
      )}
    </Section>
  );
}
