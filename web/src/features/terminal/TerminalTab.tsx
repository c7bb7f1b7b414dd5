import { Bot, ChevronDown, Play, Plus, SquareTerminal, X } from "lucide-react";
import { useRef, useState } from "react";
import { openShell, type Process, resumeSession, type SessionDetail, useListShells } from "@/api/generated";
import { ProcessBadge, programName } from "@/features/details/Processes";
import { useRights } from "@/features/people/rights";
import { useActions } from "@/lib/actions";
import { useParam } from "@/lib/address";
import { useIsJustStarted } from "@/lib/justStarted";
import { useStored } from "@/lib/stored";
import { tellNotices, useAct } from "@/lib/useAct";
import { Button, IconButton } from "@/ui/Button";
import { Menu } from "@/ui/Menu";
import { ErrorNotice, Skeleton } from "@/ui/States";
import { CloseShell } from "./CloseShell";
import { NoTerminal } from "./NoTerminal";
import { Screen } from "./Screen";
import styles from "./Terminal.module.css";
import { useKeyboardInset } from "./useKeyboardInset";
import { WatchedScreen } from "./WatchedScreen";

export function TerminalTab({ session }: { session: SessionDetail }) {
  if (useRights().steers) return <Terminals session={session} />;
  return session.mode === "chat" || !session.process ? (
    <NoTerminal session={session} />
  ) : (
    <WatchedScreen session={session} />
  );
}

function Terminals({ session }: { session: SessionDetail }) {
  const { owns } = useRights();
  const query = useListShells(session.worktree_id, {
    query: { enabled: owns, meta: { follows: ({ type }) => type.startsWith("process.") } },
  });
  const [asked, setAsked] = useParam("shell");
  const [hidden, setHidden] = useStored<string[]>(`terminal.hidden.${session.worktree_id}`, []);
  const [closing, setClosing] = useState<Process>();
  const isJustStarted = useIsJustStarted(session.id);
  // One who walks through the tabs by key must not type into an agent.
  const [focus, setFocus] = useState(() => ({
    shell: asked,
    turn: isJustStarted || document.activeElement?.matches('a[href*="/terminal"]') ? 1 : 0,
  }));
  const currentTab = useRef<HTMLButtonElement>(null);
  const inset = useKeyboardInset();

  const shells = query.data ?? [];
  const shell = shells.find(({ id }) => id === asked);
  const own =
    session.mode === "chat" ? undefined : session.processes.find(({ id }) => id === session.process);
  const shown = shell ?? own;
  const inBackground = shells.filter((each) => each !== shell && hidden.includes(each.id));
  const nameOf = (one: Process) => `${programName(one)} ${shells.findIndex(({ id }) => id === one.id) + 1}`;

  function choose(id: string | undefined) {
    setHidden(hidden.filter((each) => each !== id));
    setAsked(id);
    setFocus(({ turn }) => ({ shell: id, turn: turn + 1 }));
  }

  function hide(one: Process) {
    setHidden([...inBackground, one].map(({ id }) => id));
    setClosing(undefined);
    if (one.id === asked) setAsked(undefined);
  }

  const newShell = useAct(async () => {
    const { process } = await openShell(session.worktree_id, { session: session.id, new: true });
    await query.refetch();
    choose(process.id);
  });

  useActions("Terminal", [
    shown && { label: "Type in the terminal", icon: SquareTerminal, keys: "i", run: () => choose(shell?.id) },
    owns && { label: "New shell", icon: Plus, keys: "s", run: () => newShell.run() },
  ]);

  const tab = (one: Process | undefined) => ({
    type: "button" as const,
    ref: one === shell ? currentTab : undefined,
    "aria-current": one === shell,
    onClick: () => choose(one?.id),
  });

  return (
    <div className={styles.terminals} style={{ paddingBottom: inset }}>
      <nav aria-label="Terminals" className={styles.bar}>
        <ul>
          <li>
            <button {...tab(undefined)}>
              {session.harness ? <Bot /> : <Play />}
              {session.harness ?? (own ? programName(own) : "Session")}
            </button>
          </li>
          {shells
            .filter((each) => !inBackground.includes(each))
            .map((each) => (
              <li key={each.id}>
                <button {...tab(each)}>
                  <SquareTerminal />
                  {nameOf(each)}
                </button>
                <IconButton small label={`Close ${nameOf(each)}`} icon={X} onClick={() => setClosing(each)} />
              </li>
            ))}
        </ul>
        {owns && (
          <IconButton
            small
            label="New shell"
            icon={Plus}
            busy={newShell.busy}
            onClick={() => newShell.run()}
          />
        )}
        {inBackground.length > 0 && (
          <Menu
            trigger={
              <Button small variant="ghost" className={styles.background}>
                {inBackground.length} in the background <ChevronDown />
              </Button>
            }
            entries={inBackground.map((each) => ({
              label: nameOf(each),
              icon: SquareTerminal,
              run: () => choose(each.id),
            }))}
          />
        )}
      </nav>
      {!query.data && <ErrorNotice error={query.error} />}
      {asked && query.isLoading ? (
        <Skeleton label="the shell" />
      ) : shown ? (
        <Screen
          key={shown.id}
          process={shown}
          focusTurn={focus.shell === shell?.id ? focus.turn : 0}
          onLeave={() => currentTab.current?.focus()}
          ending={shown.ended ? <Ending session={session} process={shown} /> : undefined}
        />
      ) : (
        <NoTerminal session={session} />
      )}
      {closing && (
        <CloseShell
          shell={closing}
          name={nameOf(closing)}
          onHide={() => hide(closing)}
          onClose={() => setClosing(undefined)}
        />
      )}
    </div>
  );
}

function Ending({ session, process }: { session: SessionDetail; process: Process }) {
  const resume = useAct(async () =>
    tellNotices((await resumeSession(session.id, { foreground: false })).notices),
  );
  return (
    <>
      <ProcessBadge ended={process.ended} />
      {process.ended?.how !== "lost" && <span className="truncate">Its last screen</span>}
      <Button small icon={Play} busy={resume.busy} onClick={() => resume.run()}>
        {session.harness ? "Resume" : "Run again"}
      </Button>
    </>
  );
}
