"""Faults at the very moments that the fault test needs luck to hit."""

import os
import resource
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest

from roost.client import Refusal
from tests.faults import audit
from tests.faults.ledger import Ledger
from tests.faults.stage import kill
from tests.support.cli import PATIENCE, is_gone
from tests.support.landing import with_checks, worked
from tests.support.repos import git, paths_in, script, write

pytestmark = pytest.mark.full

_NO_LIMIT = resource.RLIM_INFINITY


class HeldGit:
    """roost's git, which can be held once, just after a command."""

    def __init__(self, roost):
        self._folder = folder = roost.scratch / "held"
        script(
            folder / "git",
            f"""{shlex.quote(shutil.which("git"))} "$@"; status=$?; cd {shlex.quote(str(folder))}
            if read -r words 2>/dev/null <words; then
                case "$*" in *$words*) rm words; echo >reached; read -r _ <released;; esac
            fi
            exit $status""",
        )
        os.mkfifo(folder / "reached")
        os.mkfifo(folder / "released")
        roost.environment["PATH"] = f"{folder}:{roost.environment['PATH']}"

    def after(self, words, request, meanwhile):
        """Returns the request's future, once that is done."""
        (self._folder / "words").write_text(f"{words}\n")
        with ThreadPoolExecutor() as pool:
            outcome = pool.submit(request)
            (self._folder / "reached").read_text()
            with (self._folder / "released").open("w"):
                meanwhile()
        return outcome


@pytest.fixture
def roost(roost):
    roost.git = HeldGit(roost)
    return roost


@contextmanager
def failing_after(stage, words, request):
    """From that git command until the end of the block, the database can't be written.

    A limit on the size of the server's files does that at once, where a full disk waits for a file to grow.
    """
    server = psutil.Process(stage.client.server_status()["pid"])
    try:
        yield stage.roost.git.after(
            words, request, lambda: server.rlimit(resource.RLIMIT_FSIZE, (4096, _NO_LIMIT))
        )
    finally:
        server.rlimit(resource.RLIMIT_FSIZE, (_NO_LIMIT, _NO_LIMIT))


def refused_after(stage, words, request):
    with (
        failing_after(stage, words, request) as outcome,
        pytest.raises(Refusal, match="Can't write") as refused,
    ):
        outcome.result()
    assert_all_is_well(stage)
    return refused.value


def assert_all_is_well(stage):
    assert audit.findings(stage, Ledger(), audit.EVERYTHING, PATIENCE / 3) == []


def names(stage):
    return [each["name"] for each in stage.client.worktrees()]


def test_a_launch_that_cannot_be_written_down_is_taken_back_once_it_can(stage):
    def launch():
        return stage.client.launch(arguments=["true"], name="w", project="app")

    refused_after(stage, "read-tree --reset -u HEAD", launch)
    assert names(stage) == []

    # With its session stored and its process not. The worktree is whole by then, and stays.
    refused_after(stage, "update-ref --no-deref -- refs/roost/checkpoints", launch)
    assert (names(stage), stage.client.sessions("all")) == (["w"], [])


def test_a_removal_an_undo_and_a_restore_that_cannot_be_written_down_are_not_left_half_done(stage):
    client, path = stage.client, worked(stage.roost, "w", "echo work > README.md")
    refused_after(stage, "-d refs/heads/agent/w", lambda: client.remove_worktree("w", force=True))
    assert (names(stage), (path / "README.md").read_text(), client.undoable()) == (["w"], "work\n", [])

    client.remove_worktree("w", force=True)
    refusal = refused_after(stage, "back from the trash", client.undo)
    assert refusal.hint == "See to that. roost then brings w back by itself."
    assert (names(stage), (path / "README.md").read_text(), client.undoable()) == (["w"], "work\n", [])

    refused_after(stage, "checkout-index", lambda: client.restore("w", "c1"))
    assert (path / "README.md").read_text() == "hello\n"
    refused_after(stage, "checkout-index", client.undo)
    (path / "README.md").write_text("later\n")
    kill(stage.servers())
    stage.start_server()
    assert (path / "README.md").read_text() == "later\n"
    client.undo()
    assert (path / "README.md").read_text() == "work\n"


def test_a_failed_launch_is_not_taken_back_from_under_a_namesake_that_has_returned(stage):
    client, path = stage.client, worked(stage.roost, "w", "echo work > README.md")
    client.remove_worktree("w", force=True)
    client.set_setting("timeouts.retry_seconds", 600)
    launch = partial(client.launch, arguments=["true"], name="w", project="app")
    with failing_after(stage, "read-tree --reset -u HEAD", launch) as outcome, pytest.raises(Refusal):
        outcome.result()
    client.undo()
    kill(stage.servers())
    stage.start_server()
    assert (names(stage), (path / "README.md").read_text()) == (["w"], "work\n")


def test_a_landing_and_its_undo_read_as_the_base_is_whatever_cuts_them_off(stage):
    client, repo = stage.client, stage.roost.repo
    worked(stage.roost, "w", "echo work > work.txt")
    stage.log.write_text("")  # it has that limit too
    log = subprocess.Popen(["tail", "-F", "-s0.05", "-c+1", stage.log], stdout=subprocess.PIPE)
    with log, failing_after(stage, "--ff-only", lambda: client.land("w", local=True)):
        next(line for line in log.stdout if b"Can't settle the landing" in line)
        log.kill()
    assert_all_is_well(stage)
    assert ([each["state"] for each in client.landings()], "work.txt" in paths_in(repo, "main")) == (
        ["landed"],
        True,
    )

    stage.roost.git.after("-m roost undo", client.undo, lambda: kill(stage.servers()))
    stage.start_server()
    assert_all_is_well(stage)
    assert ([each["state"] for each in client.landings()], "work.txt" in paths_in(repo, "main")) == (
        ["undone"],
        False,
    )
    assert git(repo, "status", "--short") == ""


def test_a_merge_that_outlives_its_server_is_waited_for_and_an_undo_leaves_nothing_staged(stage):
    client, repo, scratch = stage.client, stage.roost.repo, stage.roost.scratch
    worked(stage.roost, "w", "echo work > work.txt")
    reached, released = scratch / "reached", scratch / "released"
    os.mkfifo(reached)
    os.mkfifo(released)
    write(repo, {".git/info/attributes": "work.txt filter=slow\n"})
    in_the_checkout = f'if [ "$PWD" = {repo} ]; then echo >{reached}; read -r _ <{released}; fi; cat'
    git(repo, "config", "filter.slow.smudge", in_the_checkout)
    client.land("w", local=True)
    reached.read_text()
    kill(stage.servers())
    stage.start_server()
    assert [each["state"] for each in client.landings()] == ["merging"]
    released.write_text("\n")
    assert_all_is_well(stage)
    assert [each["state"] for each in client.landings()] == ["landed"]

    stage.roost.git.after("read-tree -m -u", client.undo, lambda: kill(stage.servers()))
    stage.start_server()
    assert_all_is_well(stage)
    assert [each["state"] for each in client.landings()] == ["undone"]


def test_a_merge_that_fails_halfway_leaves_the_users_checkout_as_it_was(stage):
    client, repo = stage.client, stage.roost.repo
    worked(stage.roost, "w", "echo work > README.md; mkdir new; echo work > new/file; echo work > z.txt")
    write(repo, {".git/info/attributes": "z.txt filter=failing\n", "mine.txt": ""})
    git(repo, "config", "filter.failing.smudge", f'[ "$PWD" != {repo} ] && cat')
    git(repo, "config", "filter.failing.clean", "cat")
    git(repo, "config", "filter.failing.required", "true")

    def land():
        *_, last = client.follow_landing(client.land("w", local=True)[0]["number"])
        return last["state"], git(repo, "status", "--short"), (repo / "new").exists()

    assert land() == ("set_aside", "?? mine.txt", False)
    git(repo, "config", "filter.failing.smudge", "cat")
    assert land() == ("landed", "?? mine.txt", True)


def test_checks_finish_once_though_the_agent_that_they_go_back_to_cannot_start(stage):
    roost, client = stage.roost, stage.client
    os.mkfifo(gate := roost.scratch / "gate")
    with_checks(roost, f'[check.slow]\nrun = "cat {gate}; false"\n')
    session = roost.agent("write work.txt work\nfinish Done", "--chat", until="finished")
    with gate.open("w"):
        kill([stage.holders()[session["process"]]])
        roost.wait(session, "ended")
        (program := roost.scratch / "broken-agent").write_text("#!/no/such/interpreter\n")
        program.chmod(0o755)
        client.set_setting("harness.scripted.command", str(program))
    next(each for each in client.follow_events(session["id"]) if each["data"].get("how") == "failed")
    client.stop(session["id"])  # it waits for the session's lock
    client.rename(session["id"], "Later")  # and this for a write that came right after that
    kinds = [each["type"] for each in client.events()]
    assert (kinds.count("session.sent_back"), kinds.count("checks.finished")) == (1, 1)


def test_what_an_agent_started_ends_before_it_reads_lost_and_nothing_else_does(stage):
    def with_children(name):
        step = "run {} sh -c '{} echo $$ > {}; exec sleep 600' </dev/null >/dev/null 2>&1 &"
        gates = [stage.roost.scratch / f"{name}-{number}" for number in range(2)]
        for gate in gates:
            os.mkfifo(gate)
        steps = step.format("", "", gates[0]), step.format("setsid", 'trap "" TERM;', gates[1])
        return stage.roost.agent("\n".join(steps), "--chat"), [int(Path(gate).read_text()) for gate in gates]

    (lost, its_children), (_, anothers) = with_children("lost"), with_children("other")
    kill([stage.holders()[lost["process"]]])
    assert stage.roost.wait(lost, "ended")["ended"]["how"] == "lost"
    assert [is_gone(pid) for pid in (*its_children, *anothers)] == [True, True, False, False]
