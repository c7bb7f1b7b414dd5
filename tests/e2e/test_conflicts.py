"""Seeing conflicts coming, and bringing a worktree up to date."""

import os
import shlex
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.apart import start_server
from tests.support.repos import add_origin, commit, files_on_disk, git, numbered, script, write


def worktree(roost, name, files, *flags):
    """One without an agent."""
    session = roost.wait(roost.json("run", "--detach", "--name", name, *flags, "--", "true"), "ended")
    write(session["path"], files)
    return Path(session["path"])


def told(roost, what, after=0, **data):
    return roost.event(None, lambda e: e["type"] == what and data.items() <= e["data"].items(), after)


def clone_of(roost, origin):
    git(roost.scratch, "clone", "--quiet", origin, "theirs")
    return roost.scratch / "theirs"


def test_the_forecast_follows_edits_the_base_and_removals(roost):
    roost.configure(
        "checkpoints.settle_seconds = 0.05\nconflicts.poll_seconds = 0.05\nnotify.delay_seconds = 0.01"
    )
    worktree(roost, "a", {"README.md": "a\n"})
    b = worktree(roost, "b", {"README.md": "b\n"})
    pair = told(roost, "conflict.found", worktrees=["a", "b"], files=["README.md"])["data"]["conflict"]
    told(roost, "inbox.notified", item=pair, headline="a would conflict with b")

    write(b, {"new": "b\n"})
    commit(roost.repo, {"new": "main\n"})
    told(roost, "inbox.notified", headline="b would conflict with main")
    assert roost.run("conflicts").transcript == snapshot("""\
PROJECT  WORKTREE  CONFLICTS WITH   FILE
app      b         main (its base)  new
app      a         b                README.md
`roost update b` merges main in, and hands the conflict to its agent.
""")
    assert "  main, a  " in roost.ok("worktrees").stdout
    assert "  a    with b, in README.md\n" in roost.ok("inbox").stdout
    roost.ok("inbox", "dismiss", pair)

    roost.client.stop_server()
    write(b, {"new": None})
    [conflict] = roost.json("conflicts", "b")
    assert (conflict["id"], conflict["worktrees"], conflict["files"]) == (pair, ["a", "b"], ["README.md"])
    assert roost.client.inbox() == []

    roost.client.remove_worktree("a", force=True)
    assert roost.client.worktree("b")["conflicts"] == []
    told(roost, "conflict.cleared", conflict=pair)
    roost.client.undo()
    told(roost, "conflict.found", roost.client.events()[-1]["number"] - 1, conflict=pair)
    assert [event["type"] for event in roost.client.events()].count("inbox.notified") == 2


def test_an_update_keeps_work_hands_over_a_conflict_and_can_be_undone(roost):
    commit(roost.repo, {"f": numbered()})
    path = worktree(roost, "w", {"f": numbered(l30="work")})
    assert roost.run("update", "w").transcript == snapshot("w is up to date with main.\n")
    commit(roost.repo, {"f": numbered(l1="main")})
    assert roost.run("update", cwd=path).transcript == snapshot(
        "Updated w with 1 commit from main. `roost undo` takes that back.\n"
    )
    assert (path / "f").read_text() == numbered(l1="main", l30="work")

    commit(roost.repo, {"f": numbered(l1="main", l30="main")})
    before = files_on_disk(path), git(path, "status", "--porcelain=2", "--branch")
    left = roost.run("update", "w")
    assert left.transcript.replace(git(path, "rev-parse", "--short=12", "HEAD"), "COMMIT") == snapshot("""\
Committed the uncommitted work of w first, as COMMIT.
Merging main into w conflicts in f.
That is left to you: in `roost shell w`, resolve it, then `git add` and `git commit`.
`roost undo` takes the update back.
[exit 1]\
""")
    roost.ok("undo")
    assert (files_on_disk(path), git(path, "status", "--porcelain=2", "--branch")) == before

    os.mkfifo(gate := roost.scratch / "gate")
    session = roost.agent(f"run cat {gate}", "--worktree", "w", until="working")
    assert roost.run("update", "w").transcript == snapshot("""\
error: The session ID is still working in w.
hint: Wait for it, or run `roost stop ID` first.
[exit 1]\
""")
    gate.write_text("")
    roost.wait(session, "waiting")
    assert roost.json("update", "w")["session"] == session["id"]
    assert "these files conflict:\n- f\n" in told(roost, "message.queued")["data"]["text"]
    told(roost, "message.delivered")
    roost.wait(session, "waiting")

    commit(path, {"f": numbered(l1="main", l30="both")})
    assert roost.client.conflicts() == []
    assert "w has changed since that update" in roost.run("undo").stderr
    assert git(roost.repo, "stash", "list") == ""


@pytest.mark.full
def test_the_users_own_folder_conflicts_until_they_commit(roost):
    roost.configure("conflicts.poll_seconds = 0.05")
    worktree(roost, "w", {"README.md": "work\n"})
    roost.ok("run", "--here", "--", "sh", "-c", "echo mine > README.md")
    assert [each["worktrees"] for each in roost.json("conflicts")] == [["w", "here"]]
    commit(roost.repo, {"README.md": "mine, and more\n"})
    told(roost, "conflict.found", worktrees=["w"], base="main")
    assert roost.client.worktree("here")["conflicts"] == []


@pytest.mark.full
def test_a_clone_is_fetched_and_an_ended_agent_is_resumed(roost):
    origin = add_origin(roost.repo, roost.scratch / "origin.git")
    roost.ok("adopt", origin.as_uri(), "--name", "cloned", cwd=roost.scratch)
    session = roost.agent("write README.md work", "--name", "w", "--project", "cloned", cwd=roost.scratch)
    path = Path(session["path"])
    roost.ok("stop", "w")
    assert "origin has no branch agent/w" in roost.run("update", "w", "--from-remote").stderr

    git(path, "push", "--quiet", "origin", "agent/w")
    theirs = clone_of(roost, origin)
    git(theirs, "switch", "--quiet", "agent/w")
    pushed = commit(theirs, {"theirs": "theirs\n"})
    git(theirs, "push", "--quiet")
    assert roost.json("update", "w", "--from-remote")["source"] == "origin/agent/w"
    assert git(path, "rev-parse", "HEAD") == pushed

    commit(roost.repo, {"README.md": "main\n"})
    git(roost.repo, "push", "--quiet")
    updated = roost.json("update", "w")
    assert (updated["source"], updated["files"], updated["session"]) == (
        "origin/main",
        ["README.md"],
        session["id"],
    )
    roost.wait(session, "waiting")
    assert "- README.md" in roost.ok("transcript", "w").stdout


@pytest.mark.full
def test_an_update_that_a_crash_cuts_off_is_finished_and_handed_over_once(roost):
    roost.configure("timeouts.revive_seconds = 600")
    commit(roost.repo, {".gitattributes": "*.slow filter=slow\n"})
    session = roost.agent("write README.md work", "--name", "w")
    commit(roost.repo, {"README.md": "main\n", "a.slow": "a\n", "z": "z\n"})
    os.mkfifo(gate := roost.scratch / "gate")
    holds_up = script(roost.scratch / "filter", f"echo > {gate}; cat {gate}")
    git(roost.repo, "config", "filter.slow.smudge", shlex.quote(str(holds_up)))
    updating = roost.start("update", "w")
    gate.read_text()
    updating.kill()
    git(roost.repo, "config", "--unset", "filter.slow.smudge")
    roost.kill_server()

    roost.ok("server", "start")
    told(roost, "message.delivered")
    assert git(session["path"], "status", "--porcelain").splitlines() == ["UU README.md", "A  a.slow", "A  z"]
    roost.wait(session, "waiting")
    roost.ok("server", "restart")
    assert len(roost.client.session("w")["messages"]) == 1
    roost.ok("undo")
    assert git(session["path"], "status", "--porcelain") == " M README.md"


@pytest.mark.full
def test_an_update_that_fails_part_of_the_way_is_taken_back(roost):
    commit(roost.repo, {".gitattributes": "*.bad filter=bad\n"})
    path = worktree(roost, "w", {"new": "work\n"})
    commit(roost.repo, {"README.md": "main\n", "a.bad": "a\n"})
    for key, value in (("smudge", "false"), ("clean", "cat"), ("required", "true")):
        git(roost.repo, "config", f"filter.bad.{key}", value)
    before = files_on_disk(path)
    assert roost.run("update", "w").transcript == snapshot("""\
error: The update failed and was taken back: The git filter bad failed on a.bad.
hint: Check that the program in the setting filter.bad is installed.
[exit 1]\
""")
    assert (files_on_disk(path), roost.client.undoable()) == (before, [])


@pytest.mark.full
def test_a_place_that_shares_no_git_directory(roost):
    def inside(command):
        return roost.ok("run", "--worktree", "far", "--", "sh", "-c", command).stdout

    start_server(roost)
    roost.ok("run", "--name", "far", "--place", "apart", "--", "sh", "-c", "echo far > README.md")
    worktree(roost, "near", {"README.md": "near\n"})
    assert [each["worktrees"] for each in roost.json("conflicts")] == [["far", "near"]]
    commit(roost.repo, {"added": "added\n"})
    assert roost.json("update", "far")["outcome"] == "updated"
    commit(roost.repo, {"README.md": "main\n"})
    assert roost.client.update("far")["files"] == ["README.md"]
    assert inside("git status --porcelain") == "UU README.md\n"
    roost.ok("undo")
    assert inside("git status --porcelain; cat added README.md") == " M README.md\nadded\nfar\n"
