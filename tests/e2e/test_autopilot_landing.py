"""Autopilot lands what has passed, where the project says so."""

import pytest

from tests.support.chains import CHECK, Link, once, with_autopilot
from tests.support.repos import commit, git, paths_in
from tests.support.transcripts import Gate


def mark(roost, *links):
    for link in links:
        roost.ok("task", "edit", link.key, "--autopilot")


def landings(roost):
    return [(each["worktree"], each["state"]) for each in roost.client.landings()]


@pytest.mark.full
def test_it_lands_marked_work_in_order_across_a_crash_and_marks_nothing_done(roost):
    gate = Gate(roost)
    slow = f'[check.slow]\nrun = "if [ -e slow ]; then cat {gate.path}; fi; true"\n'
    with_autopilot(roost, CHECK + slow)
    a = Link.after(roost).hand_back({"a": "a\n"})
    b = Link.after(roost, a).hand_back({"b": "b\n"})
    Link.after(roost).hand_back({"unmarked": "\n"})
    mark(roost, b, a)
    assert "Give off, local or pull-request" in roost.run("config", "set", "autopilot.land", "on").stderr
    commit(roost.repo, {"slow": "\n"})
    assert landings(roost) == []

    roost.ok("config", "set", "autopilot.land", "local")
    with gate.path.open("w"):  # once the merge is being checked
        roost.kill_server()
    commit(roost.repo, {"slow": None})
    roost.ok("server", "start")
    once(roost, lambda: (b.name, "landed") in landings(roost))
    assert landings(roost) == [(a.name, "set_aside"), (a.name, "landed"), (b.name, "landed")]
    assert paths_in(roost.repo, "HEAD") == ["README.md", "a", "b", "f", "roost.toml"]
    assert {each["status"] for each in roost.json("task", "list")} == {"in_review"}


@pytest.mark.full
def test_it_leaves_what_is_unproved_or_undone(roost):
    with_autopilot(roost, '[check.some]\nrun = "true"\npaths = ["*.py"]\n')
    commit(roost.repo, {"test_it.py": "def test_it():\n    assert 1\n"})
    roost.ok("config", "set", "autopilot.land", "local")
    unchecked, weakened, good, last = (
        Link.after(roost).hand_back(files)
        for files in ({"notes": "\n"}, {"test_it.py": None}, {"good.py": "\n"}, {"last.py": "\n"})
    )
    mark(roost, unchecked, weakened, good)
    once(roost, lambda: (good.name, "landed") in landings(roost))
    roost.ok("undo")
    mark(roost, last)
    once(roost, lambda: (last.name, "landed") in landings(roost))
    assert landings(roost) == [(weakened.name, "set_aside"), (good.name, "undone"), (last.name, "landed")]
    [item] = (each for each in roost.client.inbox() if each["kind"] == "landing")
    assert "It deletes 1 test file" in item["reason"]
    [held_up] = (each for each in roost.json("autopilot", "status")["tasks"] if each["state"] == "needs_you")
    assert (held_up["key"], held_up["reason"]) == (weakened.key, f"{item['headline']}: {item['reason']}")


@pytest.mark.full
def test_a_successor_gets_its_pull_request_once_the_first_is_squashed(roost, gitea):
    with_autopilot(roost)
    pulls = f"repos/{gitea.host(roost)}/pulls"
    roost.configure("forge.poll_seconds = 0.2")
    a = Link.after(roost).hand_back({"a": "a\n"})
    b = Link.after(roost, a).hand_back({"a": "b\n"})
    mark(roost, a, b)
    roost.ok("config", "set", "autopilot.land", "pull-request")
    once(roost, lambda: landings(roost) == [(a.name, "proposed")])
    assert "Merge the pull request of app-1 first" in roost.run("land", b.name).stderr

    mine = git(roost.repo, "rev-parse", "main")
    gitea.once_ready("POST", f"{pulls}/1/merge", Do="squash")
    once(roost, lambda: (b.name, "proposed") in landings(roost))
    assert git(b.path, "rev-parse", "HEAD~") == git(roost.repo, "rev-parse", "origin/main") != mine
    assert git(roost.repo, "rev-parse", "main") == mine
    assert (Link.after(roost, a).path / "a").read_text() == "a\n"
