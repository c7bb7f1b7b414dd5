import { Link } from "@tanstack/react-router";
import { CircleHelp, CornerDownRight, FolderOpen, GitBranch, GitMerge, Layers, Swords } from "lucide-react";
import type { WorktreeRow } from "@/api/generated";
import { LandButton } from "@/features/landing/LandButton";
import { RightsTo, Whose } from "@/features/people/rights";
import { toSession } from "@/lib/address";
import { counted } from "@/lib/format";
import { Badge } from "@/ui/Badge";
import { Menu, type MenuEntry } from "@/ui/Menu";
import { StatusBadge } from "@/ui/StatusBadge";
import { ChecksBadge, LineCounts } from "@/ui/Work";
import { canLand, toChange } from "./actions";
import { PullRequestBadges } from "./PullRequestBadges";
import styles from "./Row.module.css";

type Props = { worktree: WorktreeRow; isSelected: boolean; actions: MenuEntry[] };

export function Row({ worktree, isSelected, actions }: Props) {
  const { name, project, branch, base, borrowed, parent, size } = worktree;
  const change = toChange(worktree);
  const Icon = parent ? CornerDownRight : borrowed ? FolderOpen : GitBranch;
  return (
    <RightsTo subject={worktree}>
      <article
        aria-label={name}
        aria-current={isSelected}
        data-member={Boolean(parent)}
        className={styles.row}
      >
        <div className={styles.identity}>
          <div>
            <Icon />
            <h2 className="truncate" title={worktree.path}>
              {change ? <Link {...change}>{name}</Link> : name}
            </h2>
            <span className={styles.project}>
              {project}
              <Whose owner={worktree.owner} />
            </span>
          </div>
          <code className="truncate" title={base ? `${branch}, from ${base}` : undefined}>
            {branch ?? "no branch"}
            {base && ` → ${base}`}
            {borrowed && " · your folder"}
          </code>
        </div>
        {parent ? <div className={styles.sessions} /> : <Sessions worktree={worktree} />}
        <div className={styles.standing}>
          {size && !worktree.landed && !worktree.repos[0]?.landed && (
            <span className={styles.size}>
              {counted(size.files, "file")} <LineCounts added={size.added} removed={size.removed} />
            </span>
          )}
          <Standing worktree={worktree} />
        </div>
        <div className={styles.actions}>
          {canLand(worktree) && <LandButton worktreeId={worktree.id} small />}
          {actions.length > 0 && <Menu label={`More for ${name}`} entries={actions} />}
        </div>
      </article>
    </RightsTo>
  );
}

function Sessions({ worktree: { name, project, latest, sessions } }: { worktree: WorktreeRow }) {
  const more = sessions.length - latest.length;
  return (
    <div className={styles.sessions}>
      {latest.map(({ id, number, title, badge }) => (
        <Link key={id} {...toSession(id)} className={styles.session} title={title}>
          <span className="truncate">
            <span className="muted">#{number}</span> {title}
          </span>
          <StatusBadge badge={badge} bare />
        </Link>
      ))}
      {more > 0 && (
        <Link to="/board" search={{ project, find: name }} className={styles.more}>
          {counted(more, "earlier session")}
        </Link>
      )}
      {!sessions.length && <span className="muted">No sessions</span>}
    </div>
  );
}

function Standing({ worktree }: { worktree: WorktreeRow }) {
  const { id, landed, checks, checks_reason, size, conflicts, forecast_problem, pull_request } = worktree;
  const { stands_on, chain_problem } = worktree;
  return (
    <>
      {landed ? (
        <Badge bare tone="landed" icon={GitMerge}>
          Landed
        </Badge>
      ) : checks !== "none" ? (
        <ChecksBadge bare checks={checks} title={checks_reason ?? undefined} />
      ) : (
        !size && <span className={styles.size}>No change{worktree.repos.length > 0 && " of its own"}</span>
      )}
      {(stands_on.length > 0 || chain_problem) && (
        <Badge bare tone={chain_problem ? "bad" : "neutral"} icon={Layers} title={chain_problem ?? undefined}>
          {stands_on.length
            ? `Stands on ${stands_on.map(({ name }) => name).join(", ")}`
            : "Held up in its chain"}
        </Badge>
      )}
      {conflicts.map((conflict) => {
        const other = conflict.base ?? conflict.worktrees[conflict.worktree_ids[0] === id ? 1 : 0];
        const title = `With ${other}, in ${conflict.files.join(", ")}`;
        return (
          <Badge key={conflict.id} bare tone="bad" icon={Swords} title={title}>
            Conflicts with {other}
          </Badge>
        );
      })}
      {forecast_problem && (
        <Badge bare icon={CircleHelp} title={forecast_problem}>
          Conflicts unknown
        </Badge>
      )}
      {pull_request && <PullRequestBadges request={pull_request} />}
    </>
  );
}
