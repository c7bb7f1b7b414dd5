import { Link } from "@tanstack/react-router";
import { Trophy } from "lucide-react";
import { useState } from "react";
import type { Trophies } from "@/api/generated";
import { IfOperator } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { toSettings } from "@/lib/address";
import { Button, buttonClass } from "@/ui/Button";
import { Popover } from "@/ui/Menu";
import { Loaded } from "@/ui/States";
import { switchOff, switchOn, useTrophies } from "./queries";
import styles from "./Trophies.module.css";
import { GoalRow, LifetimeRow } from "./TrophyRows";

export function TrophiesWidget() {
  const query = useTrophies();
  const [isOpen, setOpen] = useState(false);
  const trophies = query.data?.trophies;
  useActions("Board", [
    {
      label: trophies === null ? "Switch the trophies on" : "Show the trophies",
      icon: Trophy,
      run: () => (trophies === null ? switchOn("trophies") : setOpen(true)),
    },
  ]);
  if (trophies === null) return null;

  const goals = trophies?.goals ?? [];
  const met = goals.filter(({ count, target }) => count >= target).length;
  const label = goals.length ? `Trophies: ${met} of ${goals.length} goals met today` : "Trophies";
  const close = () => setOpen(false);
  return (
    <Popover
      label="Trophies"
      align="end"
      open={isOpen}
      onOpenChange={setOpen}
      className={styles.popup}
      trigger={
        <Button variant="ghost" icon={Trophy} aria-label={label} title={label} className={styles.trigger}>
          <span className={styles.pips}>
            {goals.map(({ kind, count, target }) => (
              <span key={kind} data-met={count >= target}>
                <span style={{ width: `${Math.min(count / target, 1) * 100}%` }} />
              </span>
            ))}
          </span>
        </Button>
      }
    >
      <Loaded query={query} label="the trophies">
        {(answer) => answer.trophies && <Shelves trophies={answer.trophies} onLeave={close} />}
      </Loaded>
    </Popover>
  );
}

function Shelves({ trophies: { goals, lifetimes }, onLeave }: { trophies: Trophies; onLeave: () => void }) {
  return (
    <>
      {goals.length > 0 && (
        <section aria-label="Today">
          <h2>Today</h2>
          {goals.map((goal) => (
            <GoalRow key={goal.kind} goal={goal} onLeave={onLeave} />
          ))}
        </section>
      )}
      <section aria-label="Milestones">
        <h2>Milestones</h2>
        {lifetimes.map((lifetime) => (
          <LifetimeRow key={lifetime.kind} lifetime={lifetime} onLeave={onLeave} />
        ))}
      </section>
      <div className={styles.footer}>
        <Link
          {...toSettings("defaults")}
          search={{ find: "progress.", project: undefined }}
          className={buttonClass("ghost", true)}
        >
          Set goals
        </Link>
        <IfOperator>
          <Button
            small
            variant="ghost"
            onClick={() => {
              onLeave();
              void switchOff("trophies");
            }}
          >
            Switch off
          </Button>
        </IfOperator>
      </div>
    </>
  );
}
