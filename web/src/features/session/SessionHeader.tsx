import { Link, useCanGoBack, useNavigate, useRouter } from "@tanstack/react-router";
import { ChevronLeft, FolderGit2, GitBranch, ListChecks, Maximize2, Minimize2, Scale, X } from "lucide-react";
import { useState } from "react";
import type { Session } from "@/api/generated";
import { Control } from "@/features/people/Control";
import { useRights } from "@/features/people/rights";
import { NextMove, StepsDone } from "@/features/proposal/NextMove";
import { AddRepoDialog } from "@/features/repos/AddRepoDialog";
import { useActions } from "@/lib/actions";
import { type SessionTab, toComparison, toTask } from "@/lib/address";
import { useIsPhone } from "@/lib/media";
import { Avatar } from "@/ui/Avatar";
import { Button, IconButton } from "@/ui/Button";
import { Menu } from "@/ui/Menu";
import { StatusBadge } from "@/ui/StatusBadge";
import { HandOverDialog } from "./HandOverDialog";
import { Options } from "./Options";
import styles from "./SessionHeader.module.css";
import { Title } from "./Title";
import { useSessionActions } from "./useSessionActions";
import { useIsWide } from "./width";

export function SessionHeader({ session, tab }: { session: Session; tab: SessionTab }) {
  const [handsOver, setHandsOver] = useState(false);
  const actions = useSessionActions(session, () => setHandsOver(true));
  const { archive, remove, stop, resume, handOver, finish, close, edit, copyPath, copyAttach } = actions;
  const [navigate, router, canGoBack, isPhone] = [useNavigate(), useRouter(), useCanGoBack(), useIsPhone()];
  const leave = {
    label: "Back to the board",
    icon: X,
    keys: "Escape",
    run: () => navigate({ to: "/board" }),
  };
  const [isWide, setWide] = useIsWide();
  const widen = {
    label: isWide ? "Show the board beside it" : "Fill the window",
    icon: isWide ? Minimize2 : Maximize2,
    keys: "f",
    run: () => setWide(!isWide),
  };
  const [addsRepo, setAddsRepo] = useState(false);
  const { owns, steers } = useRights();
  const addRepo = owns && { label: "Add repository…", icon: FolderGit2, run: () => setAddsRepo(true) };
  useActions("Session", [...Object.values(actions), addRepo, !isPhone && widen, leave]);

  return (
    <header className={styles.header}>
      <div className={styles.lead}>
        {isPhone ? (
          <IconButton
            label="Back"
            icon={ChevronLeft}
            onClick={canGoBack ? () => router.history.back() : leave.run}
          />
        ) : (
          <Avatar large agent={session.agent} harness={session.harness} />
        )}
      </div>
      <Title session={session} />
      <div className={styles.actions}>
        {!isPhone && (
          <>
            {session.proposal && tab !== "proposal" && <NextMove id={session.id} />}
            {resume && !session.proposal && (
              <Button small icon={resume.icon} onClick={resume.run}>
                {resume.label}
              </Button>
            )}
            {archive && <IconButton label={archive.label} icon={archive.icon} onClick={archive.run} />}
            {remove && <IconButton label={remove.label} icon={remove.icon} onClick={remove.run} />}
          </>
        )}
        {steers && (
          <Menu
            label="Session menu"
            entries={[
              actions.startNow,
              stop,
              resume,
              actions.open,
              handOver,
              addRepo,
              "separator",
              finish,
              close,
              "separator",
              edit,
              copyPath,
              copyAttach,
              "separator",
              isPhone && archive,
              isPhone && remove,
            ]}
          />
        )}
        {!isPhone && <IconButton label={widen.label} icon={widen.icon} onClick={widen.run} />}
        {!isPhone && <IconButton label={leave.label} icon={leave.icon} onClick={leave.run} />}
      </div>
      <div className={styles.facts}>
        <StatusBadge badge={session.badge} />
        <span className={styles.number}>
          {session.proposal && !isPhone && "Proposal "}#{session.number}
        </span>
        {session.proposal && <StepsDone progress={session.proposal} />}
        {session.task && (
          <Link {...toTask(session.task)} className={styles.fact}>
            <ListChecks />
            {session.task}
          </Link>
        )}
        {session.comparison && (
          <Link {...toComparison(session.comparison.id)} className={styles.fact}>
            <Scale />
            Contender {session.comparison.letter}
          </Link>
        )}
        <Control session={session} className={styles.fact} />
        {session.harness && <Options session={session} harness={session.harness} />}
        <span className={styles.branch} title={`${session.project}: ${session.path}`}>
          <GitBranch />
          <span className="truncate">{session.branch ?? session.worktree}</span>
        </span>
      </div>
      {handsOver && <HandOverDialog session={session} onClose={() => setHandsOver(false)} />}
      {addsRepo && <AddRepoDialog worktreeId={session.worktree_id} onClose={() => setAddsRepo(false)} />}
    </header>
  );
}
