"""A result is for one tree and one command, and reaches the task whatever becomes of its session."""

import json
from pathlib import Path

import pytest

from tests.support.landing import checks_once, with_checks, worked
from tests.support.repos import add_submodule, commit, git, make_repo, write
from tests.support.transcripts import Gate

pytestmark = pytest.mark.full


def finished(roost, count=1):
    events = (event for event in roost.client.follow_events() if event["type"] == "checks.finished")
    return [next(events)["data"]["verdict"] for _ in range(count)]


def handed_back(roost, key, *items):
    """Returns its session, once a task's agent has claimed to be done and has been stopped."""
    criteria = [{"item": item, "verdict": "met", "note": "Seen."} for item in items]
    claim = json.dumps({"summary": "All done.", "criteria": criteria})
    (script := roost.scratch / "script").write_text(f"write a.txt\ncall finish_task {claim}")
    session = roost.start_task(key, "--", "--script", script)
    roost.ok("stop", key)
    return session


def test_nothing_of_an_earlier_run_or_of_another_folder_is_checked(roost):
    add_submodule(roost.repo, make_repo(roost.scratch / "lib"), "lib")
    commit(roost.repo, {".gitignore": ".env\n", "api/a.txt": "a"})
    write(roost.repo, {".env": "old\n"})
    with_checks(
        roost,
        """
        [setup]
        copy = [".env"]
        [check.messy]
        run = "cat .env lib/*; echo spoilt > lib/README.md; echo litter > lib/litter; false"
        [check.api]
        run = "true"
        dir = "api"
        """,
    )
    path = worked(roost, "w", "true")

    def excerpts():
        return [each["excerpt"] for each in json.loads(roost.run("check", "w", "--json").stdout)["results"]]

    assert excerpts() == ["old\nhello", ""]
    write(roost.repo, {".env": "new\n"})
    assert excerpts() == ["new\nhello", ""]
    commit(path / "lib", {"README.md": "only in the worktree\n"})
    git(path, "mv", "api", "inner")
    (path / "api").symlink_to("inner")
    assert excerpts() == ["new\nonly in the worktree", ""]
    (path / "api").unlink()
    (path / "api").symlink_to(roost.repo / "api")
    assert excerpts()[1] == "api leads out of the checkout."


def test_another_done_when_or_set_up_command_makes_a_result_stale(roost):
    with_checks(roost, checks := '[check.fine]\nrun = "true"\n')
    key = roost.task("Fix it", "--done-when", "It works", "--check", "1=true")
    handed_back(roost, key, 1)
    checks_once(roost, key, "passed")
    roost.ok("task", "edit", key, "--check", "1=test -e a.txt")
    assert roost.json("worktrees")[0]["checks"] == "stale"
    roost.ok("check", key)
    assert roost.json("worktrees")[0]["checks"] == "passed"
    with_checks(roost, f'[setup]\nrun = "false"\n{checks}')
    assert roost.json("worktrees")[0]["checks"] == "stale"


def test_a_verdict_reaches_the_task_of_a_session_that_was_closed_meanwhile(roost):
    gate = Gate(roost)
    with_checks(roost, f'[check.slow]\nrun = "cat {gate.path}"\n')
    key = roost.task()
    later = roost.task("Later", "--after", key)
    session = handed_back(roost, key)
    with gate.path.open("w"):
        roost.ok("close", session["id"])
        assert "are still running" in roost.run("delete", session["id"]).stderr
    assert finished(roost) == ["passed"]
    assert not roost.json("task", "show", later)["blocked"]


def test_a_pass_of_files_that_have_changed_since_frees_no_dependant(roost):
    gate = Gate(roost)
    roost.configure("checks.returns = 0")
    with_checks(roost, f'[check.mended]\nrun = "test -e mended && cat {gate.path}"\n')
    key = roost.task()
    later = roost.task("Later", "--after", key)
    mended = Path(handed_back(roost, key)["path"], "mended")
    assert finished(roost) == ["failed"]
    mended.touch()
    roost.client.check(key)
    with gate.path.open("w"):
        mended.unlink()
        roost.ok("diff", key)
    assert finished(roost, 2) == ["failed", "passed"]
    assert roost.json("task", "show", later)["blocked"]
    mended.touch()
    commit(roost.repo, {"mine.txt": "mine"})
    landing = roost.start("land", key, "--local")
    gate.open()
    assert landing.wait(60) == 0
    assert not roost.json("task", "show", later)["blocked"]


def test_a_set_up_command_keeps_its_time_limit_across_a_crash(roost):
    roost.configure("timeouts.revive_seconds = 600")
    gate = Gate(roost)
    with_checks(roost, f'[setup]\nrun = "cat {gate.path}; exec tail -f /dev/null"\ntimeout = 3\n')
    launch = roost.start("run", "--name", "w", "true")
    with gate.path.open("w"):
        launch.kill()
        roost.kill_server()
    roost.ok("server", "start")
    roost.event(None, lambda event: event["type"] == "process.ended")
    roost.ok("worktrees", "rm", "w")
