"""A session's life, with the scripted agent."""

import json
import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.cli import is_gone, kill_and_wait, wait_until_gone
from tests.support.repos import git, write


def process_of(roost, session):
    return roost.json("show", session["id"])["processes"][-1]


def test_launch_detach_attach_and_see_the_change(roost):
    write(roost.repo, {"README.md": "my own edit\n"})
    terminal = roost.terminal("agent", "scripted", "write fixed.txt yes")
    terminal.expect("Worktree name")
    terminal.type("My Fix\r")
    terminal.expect("wrote fixed.txt")
    assert "Uncommitted edits in" in terminal.screen()
    terminal.type("\x1d")
    assert terminal.wait() == 0

    session = roost.json("wait", "1", "--until", "waiting")
    assert session["id"][0].isalpha()
    assert {
        key: session[key] for key in ("title", "project", "worktree", "branch", "waiting", "ended")
    } == snapshot(
        {
            "title": "write fixed.txt yes",
            "project": "app",
            "worktree": "my-fix",
            "branch": "agent/my-fix",
            "waiting": {"kind": "turn_ended", "reason": ""},
            "ended": None,
        }
    )
    again = roost.terminal("attach", session["id"][:4])
    again.expect("wrote fixed.txt")
    again.type("ask rm -r build\r")
    again.expect("Allow rm -r build?")
    again.hang_up()
    roost.event(session, lambda event: "permission" in str(event["data"]))
    assert roost.json("show", "my-fix")["waiting"] == {"kind": "permission", "reason": "rm -r build"}
    assert "Allow rm -r build? [y/n]" in roost.ok("screen", cwd=session["path"]).stdout
    assert roost.ok("diff", "1", "--stat").transcript == snapshot("""\
added  +1  -0  fixed.txt
1 file, +1 -0
""")
    assert git(roost.repo, "status", "--porcelain") == " M README.md"


@pytest.mark.full
def test_enter_takes_an_automatic_name_and_the_detach_key_is_a_setting(roost):
    roost.configure('attach.detach_key = "ctrl-g"')
    terminal = roost.terminal("agent", "scripted", "say hello there")
    terminal.expect("Worktree name")
    terminal.type("\r")
    terminal.expect("Ctrl+G detaches")
    terminal.type("\x07")
    assert terminal.wait() == 0
    assert [worktree["name"] for worktree in roost.json("worktrees")] == ["say-hello-there"]


def test_resume_keeps_the_conversation_and_the_options(roost):
    session = roost.agent("say first", "--model", "script", "--effort", "max", "--ask")
    assert (session["model"], session["effort"], session["approvals"]) == ("script", "high", "ask")
    assert roost.run("resume", "1").transcript == snapshot("""\
error: The session ID is live.
hint: Run `roost attach ID`.
[exit 1]\
""")
    agent = process_of(roost, session)["pid"]
    assert roost.ok("stop", "1").transcript == snapshot("Stopped ID. `roost resume ID` starts it again.\n")
    assert is_gone(agent)
    assert roost.ok("stop", "1").transcript == snapshot("The session ID had already ended: stopped.\n")
    assert roost.run("attach", "1").transcript == snapshot("""\
error: The session ID has ended: stopped.
hint: `roost resume ID` continues it, and `roost screen ID` shows its last screen.
[exit 1]\
""")
    assert roost.run("wait", "1", "--until", "working").transcript == snapshot("""\
error: The session ID has ended, so it won't be working.
hint: See how with `roost show ID`; `roost resume ID` continues it.
[exit 1]\
""")

    resumed = roost.json("resume", "1", "say second")
    assert resumed["id"] == session["id"]
    assert roost.wait(resumed, "waiting")["waiting"]["reason"] == "second"
    assert roost.ok("screen", "1").transcript == snapshot("""\
Scripted agent: no model is involved. model=script effort=high approvals=ask
> say first
● first
> say second
● second
>
""")
    assert [process["kind"] for process in roost.json("show", "1")["processes"]] == ["agent", "agent"]
    assert roost.run("wait", "1", "--until", "ended", "--timeout", "0.05").transcript == snapshot("""\
error: The session ID is still waiting after 0.05 s.
hint: See what it does with `roost screen ID`, or give a longer --timeout.
[exit 1]\
""")


def test_resume_twice_at_once_starts_one_agent(roost):
    roost.ok("stop", roost.agent("say hi")["id"])
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: roost.run("resume", "1", "--detach"), range(4)))
    assert sorted(result.status for result in results) == [0, 1, 1, 1]
    assert [bool(process["ended"]) for process in roost.json("show", "1")["processes"]] == [True, False]


def test_rejoin_resumes_or_attaches(roost):
    roost.ok("stop", roost.agent("say remembered")["id"])
    first, second = roost.terminal("rejoin", "1"), roost.terminal("rejoin", "1")
    first.expect("● remembered")
    second.expect("● remembered")
    second.type("exit 0\r")
    assert (first.wait(), second.wait()) == (0, 0)
    assert len(roost.json("show", "1")["processes"]) == 2


def test_after_a_reboot_sessions_are_lost_and_come_back(roost):
    sessions = [roost.agent(f"say number {number}") for number in range(3)]
    roost.ok("stop", sessions.pop()["id"])
    holders = [process_of(roost, session)["holder_pid"] for session in sessions]
    roost.ok("server", "stop")
    kill_and_wait(holders[0], signal.SIGKILL)  # a power cut
    kill_and_wait(holders[1], signal.SIGTERM)  # a shutdown

    assert [session["ended"]["how"] for session in roost.json("sessions")] == ["stopped", "lost", "lost"]
    assert [session["id"] for session in roost.json("resume", "--lost")] == [s["id"] for s in sessions]
    for number, session in enumerate(sessions):
        roost.wait(session, "waiting")
        assert f"● number {number}" in roost.ok("screen", session["id"]).stdout
    assert roost.ok("resume", "--lost").stdout == "No session is lost.\n"


def test_an_agent_killed_by_a_signal_is_no_success(roost):
    session = roost.agent("say hi")
    os.kill(process_of(roost, session)["pid"], signal.SIGSEGV)
    assert roost.wait(session, "ended")["ended"] == {"how": "killed", "code": None, "signal": signal.SIGSEGV}


@pytest.mark.parametrize("how", ["killed", "hung up", "detached"])
@pytest.mark.full
def test_in_the_foreground_it_stops_however_the_command_exits(roost, how):
    terminal = roost.terminal("agent", "scripted", "say up", "--name", "w", "--foreground")
    terminal.expect("● up")
    if how == "killed":
        os.kill(terminal.pid, signal.SIGKILL)
    elif how == "hung up":
        terminal.hang_up()
    else:
        terminal.type("\x1d")
    assert roost.json("wait", "w", "--until", "ended")["ended"]["how"] == "stopped"


@pytest.mark.full
def test_the_foreground_is_a_setting_that_a_project_overrides(roost):
    roost.ok("adopt")
    roost.ok("config", "set", "sessions.foreground", "true")
    launching = roost.start("agent", "scripted", "say up")
    assert b"is running" in launching.stdout.readline()
    launching.kill()
    assert roost.json("wait", "1", "--until", "ended")["ended"]["how"] == "stopped"

    roost.ok("config", "set", "sessions.foreground", "false", "--project", "app")
    roost.ok("agent", "scripted", "say up")
    assert roost.json("wait", "2", "--until", "waiting")["ended"] is None


def test_any_prompt_reaches_the_agent_whole(roost):
    huge = "say " + "long 日本語 " * 15_000
    for prompt, launch in [
        (huge, ("--prompt-file", "-")),
        ("--help me, $(please) 'now'", ("--help me, $(please) 'now'",)),
        ("- a list\n- of things", ("- a list\n- of things",)),
    ]:
        session = roost.wait(roost.json("agent", "scripted", *launch, stdin=prompt), "waiting")
        assert Path(session["conversation"]).read_text().startswith(f"> {prompt}\n")
    assert len(huge.encode()) > 200_000


def test_text_from_users_and_agents_stays_text(roost):
    hostile = "\x1b]0;owned\x07\x1b[2J\u202e"
    session = roost.agent(f"say {hostile}\nwrite a{hostile}.txt {hostile}", "--name", "w")
    assert hostile in session["title"]
    for command in (["sessions"], *([name, "w"] for name in ("show", "events", "logs", "screen", "diff"))):
        terminal = roost.terminal(*command, env={"NO_COLOR": "1"})
        assert terminal.wait() == 0
        assert b"\x1b" not in terminal.raw, command


@pytest.mark.full
def test_logs_and_events_can_be_followed_across_a_restart(roost):
    session = roost.agent("say one")
    logs, events = roost.start("logs", "-f", "1"), roost.start("events", "1", "-f", "--json-lines")
    first_log, first_event = logs.stdout.readline(), events.stdout.readline()
    roost.ok("server", "restart")
    roost.ok("stop", "1")
    assert (first_log + logs.stdout.read()).decode() == roost.ok("logs", "1").stdout
    expected = roost.json("events", session["id"])
    assert [
        json.loads(line) for line in (first_event, *(events.stdout.readline() for _ in expected[1:]))
    ] == expected


@pytest.mark.full
def test_logs_say_that_a_record_is_gone_and_show_the_others(roost):
    session = roost.agent("say one")
    roost.ok("stop", "1")
    process = process_of(roost, session)
    wait_until_gone(process["holder_pid"])
    shutil.rmtree(process["record"])
    assert roost.run("logs", "1").transcript == snapshot("""\
error: The process never started, or its record was removed.
hint: Launch it again.
[exit 1]\
""")
    roost.ok("resume", "1", "--detach")
    roost.wait(session, "waiting")
    notice, *rest = roost.ok("logs", "1").stdout.splitlines()
    assert (notice, bool(rest)) == ("[roost: the record of an earlier process is gone]", True)


def test_delete_removes_only_the_record_and_can_be_undone(roost):
    session = roost.agent("write kept.txt yes")
    assert roost.run("delete", "1").transcript == snapshot("""\
error: The session ID is live.
hint: Run `roost stop ID` first.
[exit 1]\
""")
    roost.ok("stop", "1")
    roost.ok("delete", "1")
    assert roost.json("sessions", "--all") == []
    assert Path(session["path"], "kept.txt").exists()
    assert roost.ok("undo").transcript == snapshot("Undid: delete the session ID.\n")
    assert "wrote kept.txt" in roost.ok("logs", "1").stdout
    assert roost.run("undo").transcript == snapshot("""\
error: There is nothing to undo.
hint: `roost undo --list` shows the removals, restores and deletions that can be.
[exit 1]\
""")


def test_an_ambiguous_or_unknown_reference_says_what_to_name(roost):
    roost.agent("say one", "--name", "w")
    second = roost.agent("say two", "--name", "w")
    assert roost.run("show", "w").transcript == snapshot("""\
error: The worktree w has several sessions.
hint: Name one of ID (say two), ID (say one).
[exit 1]\
""")
    assert roost.run("show", "zzz").transcript == snapshot("""\
error: There is no session zzz.
hint: `roost sessions --all` lists them.
[exit 1]\
""")
    assert roost.run("show").transcript == snapshot("""\
error: No session is named, and this folder is in no worktree.
hint: Name one; `roost sessions` lists them.
[exit 1]\
""")
    assert roost.run("stop", "", cwd=second["path"]).transcript == snapshot("""\
error: The name is empty.
hint: Give one, or leave the argument out.
[exit 2]\
""")
    assert roost.run("attach", "1").transcript == snapshot("""\
error: Attaching needs a terminal.
hint: Use `roost logs -f ID` or `roost screen ID`.
[exit 1]\
""")
    assert (
        roost.ok("path", cwd=second["path"]).stdout == roost.ok("path", "1").stdout == second["path"] + "\n"
    )
