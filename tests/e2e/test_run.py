"""`roost run` and `roost shell`."""

import json
import os
import signal
import subprocess

import pytest
from inline_snapshot import snapshot

from tests.support.cli import PATIENCE
from tests.support.repos import commit, git


def test_output_input_and_status_pass_through(roost):
    result = roost.run(
        "run", "--name", "w", "--", "sh", "-c", "cat; echo oops >&2; exit 3", stdin=b"a\r\n\xff\0"
    )
    assert (result.status, result.stdout) == (3, "a\r\n\udcff\0")
    assert result.stderr.splitlines()[1:] == ["oops"]
    [session] = roost.json("sessions")
    assert session["ended"] == {"how": "exited", "code": 3, "signal": None}
    assert (session["harness"], session["title"]) == (None, "sh -c 'cat; echo oops >&2; exit 3'")
    assert "oops\n" in roost.ok("logs", "w").stdout

    big = os.urandom(5_000_000)
    assert roost.ok("run", "--worktree", "w", "cat", stdin=big).stdout.encode(errors="surrogateescape") == big

    as_json = roost.run("run", "--worktree", "w", "--json", "--", "sh", "-c", "echo hi; kill -KILL $$")
    assert (as_json.status, as_json.stderr) == (137, "hi\n")
    assert json.loads(as_json.stdout)["ended"] == {"how": "killed", "code": None, "signal": 9}
    assert "killed by SIGKILL" in roost.ok("sessions").stdout


def test_it_is_a_good_link_in_a_pipeline(roost):
    endless = roost.start("run", "--", "yes")
    assert endless.stdout.readline() == b"y\n"
    endless.stdout.close()
    assert endless.wait() == 128 + signal.SIGPIPE

    patient = roost.start(
        "run", "--", "sh", "-c", "trap 'exit 5' INT; echo ready; read _", stdin=subprocess.PIPE
    )
    assert patient.stdout.readline() == b"ready\n"
    patient.send_signal(signal.SIGINT)
    assert patient.wait() == 5


@pytest.mark.parametrize("closed", ["<&-", ">&-", "2>&-"])
def test_a_closed_stream_counts_as_an_empty_one(roost, closed):
    command = roost.argv("run", "--", "sh", "-c", "cat; echo out; echo err >&2; exit 7")
    done = subprocess.run(
        ["sh", "-c", f'exec "$@" {closed}', "sh", *command],
        cwd=roost.repo,
        env=roost.environment,
        input=b"",
        capture_output=True,
        timeout=PATIENCE,
    )
    assert (done.returncode, done.stdout) == (7, b"" if closed == ">&-" else b"out\n"), done.stderr


def test_on_a_terminal_it_has_one_and_can_be_left(roost):
    terminal = roost.terminal(
        "run", "--", "sh", "-c", "stty size; read line; echo got $line; exit 4", columns=91
    )
    terminal.expect("30 91")
    terminal.type("\x1d")
    assert terminal.wait() == 0
    terminal.expect("Detached")

    again = roost.terminal("attach", "1")
    again.expect("30 91")
    again.type("it\r")
    again.expect("got it")
    again.expect("exited 4")
    assert again.wait() == 1


def test_it_gets_the_callers_environment_and_only_names_are_stored(roost):
    roost.ok("server", "start", env={"OF_THE_SERVER": "1"})
    printed = roost.ok("run", "--name", "w", "env", env={"TOKEN": "s3cret-value"}).stdout
    variables = dict(line.split("=", 1) for line in printed.splitlines())
    assert (variables["TOKEN"], variables["ROOST_WORKTREE"]) == ("s3cret-value", "w")
    assert "OF_THE_SERVER" not in variables
    stored = b"".join(file.read_bytes() for file in (roost.scratch / "home").glob("*.*"))
    assert b"TOKEN" in stored
    assert b"s3cret-value" not in stored


def test_what_cannot_run_leaves_nothing(roost):
    roost.ok("adopt")
    assert roost.run("run", "--", "bash", "-l").transcript == snapshot("""\
error: `bash -l` is a bare shell, and `run` is for commands.
hint: Open a shell in a worktree with `roost shell WT`.
[exit 1]\
""")
    assert roost.run("run").transcript == snapshot("""\
error: There is no command to run.
hint: Give one after --, as in `roost run -- make test`.
[exit 2]\
""")
    assert roost.run("run", "--", "no-such-program").transcript == snapshot("""\
error: There is no program no-such-program.
hint: Check its name and your PATH. A relative path starts in the worktree.
[exit 1]\
""")
    assert roost.json("sessions", "--all") == roost.json("worktrees") == []
    assert git(roost.repo, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
    assert not [*roost.scratch.glob("home/worktrees/*/*"), *roost.scratch.glob("home/records/*")]


def test_a_shell_shares_the_worktree_and_environment_and_outlives_its_terminal(roost):
    commit(roost.repo, {"marker.txt": "in the worktree\n"})
    session = roost.agent("say hi", "--name", "w", env={"FROM_LAUNCH": "inherited"})
    piped = roost.run("shell", session["number"], stdin="echo $FROM_LAUNCH $PWD; exit 6")
    assert (piped.status, piped.stdout) == (6, f"inherited {session['path']}\n")

    terminal = roost.terminal("shell", "w")
    terminal.type("cat marker.txt\r")
    terminal.expect("in the worktree")
    terminal.hang_up()
    roost.ok("stop", "w")
    assert "A shell is open" in roost.run("worktrees", "rm", "w").stderr
    again = roost.terminal("shell", "w")
    again.expect("in the worktree")
    again.type("exit\r")
    assert again.wait() == 0

    shown = roost.json("show", "w")
    assert [(p["kind"], p["ended"]["how"]) for p in shown["processes"]] == [
        ("agent", "stopped"),
        ("shell", "exited"),
        ("shell", "exited"),
    ]
    assert shown["ended"]["how"] == "stopped"
    roost.ok("worktrees", "rm", "w")
