import { Link, useNavigate } from "@tanstack/react-router";
import { Archive, ChevronLeft, Columns3, FileDiff, Undo2 } from "lucide-react";
import { type Comparison, undoOperation, useGetComparison } from "@/api/generated";
import { useRightsTo } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { toSession, toTask, useParam } from "@/lib/address";
import { act } from "@/lib/useAct";
import { Button, buttonClass } from "@/ui/Button";
import { Segmented } from "@/ui/Field";
import { Menu } from "@/ui/Menu";
import { Page, Scroller } from "@/ui/Page";
import { Loaded } from "@/ui/States";
import styles from "./Compare.module.css";
import { drop, pick } from "./choosing";
import { Differences } from "./Differences";
import { isUndecided, nameOf, StateBadge } from "./looks";
import { SideBySide } from "./SideBySide";

const TABS = [
  { value: "results", label: "Results", icon: Columns3 },
  { value: "diff", label: "Diff", icon: FileDiff },
] as const;

export function ComparisonPage({ reference }: { reference: string }) {
  // It follows checkpoints, so it must take none.
  const query = useGetComparison(reference, { fresh: false });
  const [tab, setTab] = useParam("tab");
  const navigate = useNavigate();
  const showsDiff = tab === "diff";
  useActions("Comparison", [
    { label: "Show the results", icon: Columns3, keys: "1", run: () => setTab(undefined) },
    { label: "Show the diff", icon: FileDiff, keys: "2", run: () => setTab("diff") },
    { label: "Back to the comparisons", keys: "Escape", run: () => navigate({ to: "/compare" }) },
  ]);
  return (
    <Page
      title={query.data?.task ?? "Comparison"}
      lead={
        <Link
          to="/compare"
          activeOptions={{ exact: true }}
          className={`${buttonClass("ghost")} ${styles.back}`}
        >
          <ChevronLeft /> Compare
        </Link>
      }
      beside={query.data && <StateBadge comparison={query.data} />}
      actions={
        query.data && (
          <>
            <Segmented
              label="Show"
              value={showsDiff ? "diff" : "results"}
              options={TABS}
              onChange={(value) => setTab(value === "diff" ? value : undefined)}
            />
            <Decisions comparison={query.data} />
          </>
        )
      }
    >
      <Loaded query={query} label="the comparison">
        {(comparison) =>
          showsDiff ? (
            <Differences comparison={comparison} />
          ) : (
            <Scroller label="Results">
              <Subject comparison={comparison} />
              <SideBySide comparison={comparison} />
            </Scroller>
          )
        }
      </Loaded>
    </Page>
  );
}

function Subject({ comparison }: { comparison: Comparison }) {
  const { title, task, project, base, commit, contenders, picked, owner } = comparison;
  const { owns } = useRightsTo(comparison);
  const chosen = contenders.find(({ letter }) => letter === picked)?.session;
  return (
    <div className={styles.subject}>
      <div>
        <h2>{task ? <Link {...toTask(task)}>{title}</Link> : title}</h2>
        <p className="muted">
          {project}
          {!owns && ` · ${owner.name} picks`}
          {commit && (
            <>
              {` · all from ${base} at `}
              <code>{commit.slice(0, 10)}</code>
            </>
          )}
        </p>
      </div>
      {chosen && (
        <Link {...toSession(chosen.id, "report")} className={buttonClass("primary")}>
          Review {picked}
        </Link>
      )}
    </div>
  );
}

function Decisions({ comparison }: { comparison: Comparison }) {
  const { operation, contenders, picked } = comparison;
  const { owns } = useRightsTo(comparison);
  const undo = owns &&
    operation !== null && {
      label: picked ? "Undo the pick" : "Bring them back",
      icon: Undo2,
      run: () => act(() => undoOperation({ number: operation })),
    };
  const choices =
    owns && isUndecided(comparison)
      ? [
          ...contenders
            .filter(({ session }) => session)
            .map((each) => ({ label: `Pick ${nameOf(each)}`, run: () => act(() => pick(comparison, each)) })),
          { label: "Pick none…", icon: Archive, run: () => act(() => drop(comparison)) },
        ]
      : [];
  useActions("Comparison", [undo, ...choices]);
  if (!undo) return choices.length > 0 && <Menu label="Pick" entries={choices} />;
  return (
    <Button icon={undo.icon} onClick={undo.run}>
      {undo.label}
    </Button>
  );
}
