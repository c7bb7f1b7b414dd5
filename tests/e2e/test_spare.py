"""A project's spare worktree."""

import shutil
from pathlib import Path

import pytest

from tests.support.landing import with_checks
from tests.support.repos import commit, git, write

pytestmark = pytest.mark.full

SETUP = '[setup]\ncopy = [".env"]\nrun = "pwd >> runs"\n'


def next_spare(roost, after=0):
    """Its folder, and the event that says that it is set up."""
    passed = roost.event(None, lambda event: event["type"] == "setup.passed", after)
    return Path(roost.home.path("worktrees", "app", passed["worktree_id"])), passed["number"]


def launch(roost, name):
    result = roost.ok("run", "--name", name, "true")
    return Path(roost.ok("path", name).stdout.strip()), result.stderr


@pytest.fixture
def spare(roost):
    commit(roost.repo, {".gitignore": "runs\n.env\n", "uv.lock": "1", "old": ""})
    write(roost.repo, {".env": "first"})
    with_checks(roost, SETUP)
    roost.ok("config", "set", "worktrees.spare", "true", "--project", "app")
    return next_spare(roost)


def test_a_launch_takes_it_as_the_project_is_by_then_and_another_follows(roost, spare):
    folder, seen = spare
    assert (roost.json("worktrees"), git(roost.repo, "branch", "--format=%(refname:short)")) == ([], "main")
    tip = commit(roost.repo, {"new": "", "old": None})
    write(roost.repo, {".env": "second"})

    assert launch(roost, "fix")[0] == folder
    assert (folder / "runs").read_text() == f"{folder}\n"
    assert ((folder / ".env").read_text(), (folder / "old").exists()) == ("second", False)
    assert git(folder, "status", "--porcelain", "--branch") == "## agent/fix"
    assert git(folder, "rev-parse", "HEAD") == tip
    assert roost.ok("diff", "fix").stdout == ""

    folder, _ = next_spare(roost, seen)
    commit(roost.repo, {"uv.lock": "2"})
    roost.kill_server()
    assert launch(roost, "next")[0] == folder
    assert len((folder / "runs").read_text().splitlines()) == 2
    roost.ok("worktrees", "rm", "next")
    roost.ok("undo")
    assert git(folder, "branch", "--show-current") == "agent/next"


def test_one_that_is_of_no_use_gives_way_to_an_ordinary_worktree(roost, spare):
    commit(roost.repo, {".gitattributes": "* text=auto\n"})
    folder, said = launch(roost, "fix")
    assert "The spare worktree was of no use. Since it was made, .gitattributes has changed." in said
    assert (folder.name, spare[0].exists()) == ("fix", False)
    assert spare[0].name not in git(roost.repo, "worktree", "list")


def test_it_is_nobodys_to_work_in_and_goes_with_the_setting(roost, spare):
    for refused in (
        roost.run("run", "--here", "true", cwd=spare[0]),
        roost.run("run", "--branch", spare[0], "true"),
    ):
        assert "which roost may delete at any time" in refused.stderr
    roost.ok("config", "set", "worktrees.spare", "false", "--project", "app")
    roost.ok("config", "set", "worktrees.spare", "true", "--project", "app")
    assert (next_spare(roost, spare[1])[0].exists(), spare[0].exists()) == (True, False)


def test_it_is_replaced_when_a_clone_stands_in_for_its_repository(roost, spare):
    git(roost.scratch, "clone", "--quiet", roost.repo, clone := roost.scratch / "clone")
    shutil.rmtree(roost.repo)
    roost.repo = clone
    roost.ok("adopt", "--name", "app")
    assert launch(roost, "fix")[0].name == "fix"
    folder, _ = next_spare(roost, next_spare(roost, spare[1])[1])  # the first set-up is the launch's own
    assert git(folder, "rev-parse", "--git-common-dir") == f"{clone}/.git"
    assert not spare[0].exists()
