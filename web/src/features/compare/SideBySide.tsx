import { Link } from "@tanstack/react-router";
import { Check, CircleCheckBig } from "lucide-react";
import type { Comparison, Contender } from "@/api/generated";
import { useRightsTo } from "@/features/people/rights";
import { toSession } from "@/lib/address";
import { withoutFlags } from "@/lib/format";
import { useIsPhone } from "@/lib/media";
import { useAct } from "@/lib/useAct";
import { Avatar } from "@/ui/Avatar";
import { Badge } from "@/ui/Badge";
import { Button } from "@/ui/Button";
import { Callout } from "@/ui/Callout";
import { pick } from "./choosing";
import { isUndecided, nameOf } from "./looks";
import { type Measure, measuresOf } from "./measures";
import styles from "./SideBySide.module.css";

type Props = { comparison: Comparison };
type OneProps = Props & { contender: Contender };

/** A column for each contender. A phone has no room for those, and gets a card for each. */
export function SideBySide({ comparison }: Props) {
  return useIsPhone() ? <Cards comparison={comparison} /> : <Columns comparison={comparison} />;
}

function Columns({ comparison }: Props) {
  const { contenders, picked } = comparison;
  const measures = measuresOf(comparison);
  return (
    <table
      aria-label="Contenders"
      className={styles.table}
      style={{ minWidth: 200 * (contenders.length + 1) }}
    >
      <thead>
        <tr>
          <td />
          {contenders.map((contender) => (
            <th key={contender.letter} scope="col" data-picked={contender.letter === picked}>
              <Heading comparison={comparison} contender={contender} />
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {measures.map((measure, place) => (
          <tr key={measure.name}>
            <th scope="row">
              <Name measure={measure} />
            </th>
            {contenders.map(({ session, ...rest }) =>
              session ? (
                <td key={rest.letter} data-picked={rest.letter === picked}>
                  {measure.of({ ...rest, session })}
                </td>
              ) : (
                place === 0 && (
                  <td key={rest.letter} rowSpan={measures.length}>
                    <Absence problem={rest.problem} />
                  </td>
                )
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Cards({ comparison }: Props) {
  return comparison.contenders.map((contender) => {
    const { letter, session, problem } = contender;
    return (
      <section
        key={letter}
        aria-label={nameOf(contender)}
        className={styles.card}
        data-picked={letter === comparison.picked}
      >
        <Heading comparison={comparison} contender={contender} />
        {session ? (
          <dl>
            {measuresOf(comparison).map((measure) => (
              <div key={measure.name}>
                <dt>
                  <Name measure={measure} />
                </dt>
                <dd>{measure.of({ ...contender, session })}</dd>
              </div>
            ))}
          </dl>
        ) : (
          <Absence problem={problem} />
        )}
      </section>
    );
  });
}

function Name({ measure: { name, about } }: { measure: Measure }) {
  return (
    <>
      {name}
      {about && <p className={styles.about}>{about}</p>}
    </>
  );
}

function Absence({ problem }: { problem: string | null }) {
  return problem ? (
    <Callout tone="bad" text="It is not in the running." detail={withoutFlags(problem)} />
  ) : (
    <span className="muted">Being launched…</span>
  );
}

function Heading({ comparison, contender }: OneProps) {
  const { session, letter } = contender;
  const { owns } = useRightsTo(comparison);
  const picking = useAct(() => pick(comparison, contender));
  return (
    <div className={styles.heading}>
      {session && <Avatar large agent={session.agent} harness={session.harness} />}
      <div>
        <b className="truncate">
          {session ? <Link {...toSession(session.id)}>{nameOf(contender)}</Link> : nameOf(contender)}
        </b>
        {session && (
          <span className="truncate muted">
            {[`#${session.number}`, session.model ?? session.reported.model].filter(Boolean).join(" · ")}
          </span>
        )}
      </div>
      {comparison.picked === letter && (
        <Badge tone="landed" icon={CircleCheckBig}>
          Picked
        </Badge>
      )}
      {owns && session && isUndecided(comparison) && (
        <Button aria-label={`Pick ${letter}`} icon={Check} busy={picking.busy} onClick={() => picking.run()}>
          Pick
        </Button>
      )}
    </div>
  );
}
