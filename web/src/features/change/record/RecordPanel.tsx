import { ChevronRight, FileDiff, History, ScrollText } from "lucide-react";
import { useState } from "react";
import type { ChangedFile, TurnDetail } from "@/api/generated";
import { IfOwning } from "@/features/people/rights";
import { useParam } from "@/lib/address";
import { counted } from "@/lib/format";
import { Button } from "@/ui/Button";
import { Segmented } from "@/ui/Field";
import { EmptyState, Loaded } from "@/ui/States";
import { Ago } from "@/ui/Time";
import panel from "../Panel.module.css";
import { useTurns } from "../queries";
import { rangeOfTurn } from "../range";
import styles from "./Record.module.css";
import { TurnRecord } from "./TurnRecord";

const SCOPES = [
  { value: "file", label: "This file" },
  { value: "all", label: "All turns" },
] as const;

type Props = { worktreeId: string; file: ChangedFile | undefined; onRestore: (checkpoint: string) => void };

export function RecordPanel({ worktreeId, ...rest }: Props) {
  return (
    <Loaded query={useTurns(worktreeId)} label="the record">
      {(turns) =>
        turns.length ? (
          <Turns turns={turns} {...rest} />
        ) : (
          <EmptyState icon={ScrollText} title="No agent has had a turn here">
            What an agent says and does in each turn shows here, beside what it changed.
          </EmptyState>
        )
      }
    </Loaded>
  );
}

function Turns({ turns, file, onRestore }: Omit<Props, "worktreeId"> & { turns: TurnDetail[] }) {
  const [scope, setScope] = useState<"file" | "all">("file");
  const [toggled, setToggled] = useState<Record<number, boolean>>({});
  const [range, setRange] = useParam("range");
  const isOfFile = file && scope === "file";
  const shown = turns.filter(({ number }) => !isOfFile || file.turns.includes(number)).toReversed();
  return (
    <div className={panel.scroller}>
      {file && (
        <div className={styles.scope}>
          <Segmented label="Turns" value={scope} options={SCOPES} onChange={setScope} />
          {isOfFile && <code className="truncate">{file.path.split("/").at(-1)}</code>}
        </div>
      )}
      {!shown.length && <p className="muted">It changed outside any agent's turn.</p>}
      <ol aria-label="Turns" className={panel.stack}>
        {shown.map((turn, place) => {
          const { number, session, prompt, files } = turn;
          const isOpen = toggled[number] ?? place === 0;
          const next = turns.find((each) => each.session === session && each.number > number && each.part);
          return (
            <li key={number} className={styles.turn}>
              <button
                type="button"
                className={styles.summary}
                aria-expanded={isOpen}
                onClick={() => setToggled({ ...toggled, [number]: !isOpen })}
              >
                <ChevronRight />
                <b>Turn {number}</b>
                <span className="truncate">{!isOpen && prompt}</span>
                <span>
                  {counted(files.length, "file")} ·{" "}
                  {turn.ended_at ? <Ago short at={turn.ended_at} /> : "under way"}
                </span>
              </button>
              {isOpen && (
                <>
                  <TurnRecord turn={turn} next={next} path={file?.path} />
                  <div className={styles.acts}>
                    <Button
                      small
                      variant="ghost"
                      icon={FileDiff}
                      disabled={range === rangeOfTurn(number)}
                      onClick={() => setRange(rangeOfTurn(number), { push: true })}
                    >
                      Show its change
                    </Button>
                    <IfOwning>
                      <Button small variant="ghost" icon={History} onClick={() => onRestore(turn.since)}>
                        Restore to before it
                      </Button>
                    </IfOwning>
                  </div>
                </>
              )}
            </li>
          );
        })}
      </ol>
    </div>
  );
}
