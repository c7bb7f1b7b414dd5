"""A place whose workspaces close, are lost, or can't be reached."""

import os
from pathlib import Path

import pytest

from tests.support.apart import start_server
from tests.support.containers import eventually
from tests.support.fleeting import serving, until_copied
from tests.support.landing import with_checks
from tests.support.repos import commit, git, write
from tests.support.shop import with_children

OUT_OF_MEMORY = "It was killed for using more than 2 GiB of memory."
NO_ROOM = "No node has 64 CPUs free."
SET_UP = '[setup]\nrun = "echo ready >> built"\n'


@pytest.fixture
def fates(roost):
    write(roost.user_home, {".gitconfig": "[user]\nname = The User\nemail = user@example.com\n"})
    with serving(roost) as fates:
        yield fates


def workspace(session, incarnation=1):
    return f"{session['worktree_id']}-{incarnation}"


def inside(roost, command):
    return roost.ok("run", "--worktree", "w", "--", "sh", "-c", command).stdout


def heard_of(roost, what, incarnation):
    return roost.event(None, lambda e: (e["type"], e["data"].get("incarnation")) == (what, incarnation))


def turn_kept(roost, session, last_words):
    roost.event(session, lambda event: event["data"].get("reason") == "turn")
    until_copied(roost, last_words, "records", "conversations")


def left_idle(roost, until, incarnation):
    roost.ok("config", "set", "workspaces.idle_minutes", "0.001")
    event = heard_of(roost, until, incarnation)
    roost.ok("config", "unset", "workspaces.idle_minutes")
    return event


def reasons_given(roost, reason):
    return [
        reason in " ".join(roost.ok(*words).stdout.split()) for words in (("show", "1"), ("why", "1"))
    ] + [any(reason in item["reason"] for item in roost.json("inbox"))]


def test_a_lost_workspace_is_followed_by_one_with_its_files_commits_and_conversation(roost, fates):
    commit(roost.repo, {".gitignore": "built\n*.log\n", "old.txt": "old"})
    with_checks(roost, SET_UP)
    steps = "write a.txt one\nrun git add a.txt && git commit -qm 'Add a'\nrun rm old.txt; date > x.log"
    session = roost.agent(f"{steps}\nwrite b.txt two\nsay first", "--name", "w")
    turn_kept(roost, session, "● first")

    fates.destroy(workspace(session), OUT_OF_MEMORY)
    assert roost.wait(session, "ended")["ended"]["how"] == "lost"
    assert reasons_given(roost, OUT_OF_MEMORY) == [True] * 3
    assert "● first\n" in roost.ok("logs", "1").stdout
    assert "first" in roost.ok("transcript", "1").stdout
    assert [file["path"] for file in roost.json("diff", "w")["files"]] == ["a.txt", "b.txt", "old.txt"]
    eventually(lambda: fates.existing() == [])

    resumed = roost.wait(roost.json("resume", "1", "say second"), "waiting")
    assert resumed["conversation"] == session["conversation"]
    assert "trouble" not in resumed
    assert roost.ok("logs", "1").stdout.count("● first\n") == 2  # the second process shows its history
    assert inside(
        roost, "git branch --show-current; git log -1 --format=%s; git status -s; cat built; ls"
    ) == (
        f"{session['branch']}\nAdd a\n D old.txt\n?? b.txt\nready\nREADME.md\na.txt\nb.txt\nbuilt\nroost.toml\n"
    )


@pytest.mark.full
def test_an_idle_workspace_closes_and_opens_for_whatever_needs_it(roost, fates):
    commit(roost.repo, {".gitignore": "built\n"})
    with_checks(roost, SET_UP + '[check.a]\nrun = "test -e a.txt"\n')
    session = roost.agent("write a.txt one\nrun echo x >> README.md; git stash -q\nsay done", "--name", "w")
    roost.ok("stop", "1")
    assert left_idle(roost, "workspace.kept", 1)["data"]["reason"] == "No checkpoint holds stash@{0}."
    inside(roost, "git stash drop -q")
    left_idle(roost, "workspace.closed", 1)
    eventually(lambda: fates.existing() == [])

    assert "+one" in roost.ok("diff", "w").stdout
    assert "● done" in roost.ok("screen", "1").stdout
    assert session["id"] in str(roost.client.board())
    assert roost.client.checkpoints(session["worktree_id"])[-1]["id"] == "c1"
    roost.ok("worktrees", "rm", "w", "--force")
    roost.ok("undo")
    assert fates.existing() == []

    assert roost.run("shell", "w", stdin="cat a.txt built").stdout == "one\nready\n"
    roost.ok("worktrees", "rm", "w", "--force")
    roost.ok("undo")
    roost.ok("restore", "w", "c1")
    left_idle(roost, "workspace.closed", 3)
    roost.ok("undo")
    left_idle(roost, "workspace.closed", 4)
    roost.ok("land", "w", "--local")
    assert git(roost.repo, "show", "main:a.txt") == "one"
    eventually(lambda: fates.existing() == [workspace(session, 5)])


@pytest.mark.full
def test_an_unreachable_workspace_comes_back_or_is_given_up_on(roost, fates):
    os.mkfifo(gate := roost.scratch / "gate")
    os.mkfifo(passed := roost.scratch / "passed")

    def let_it_work():
        gate.write_text("")
        passed.read_text()

    def steps(name):
        return f"run cat {gate}\nwrite {name}.txt {name}\nrun : > {passed}\nsay {name} is written"

    session = roost.agent(steps("early"), "--name", "w", until="working")
    fates.cut_off(workspace(session))
    heard_of(roost, "workspace.unreachable", 1)
    assert roost.json("show", "1")["activity"] == "unknown"
    assert reasons_given(roost, "Its node does not answer.") == [True] * 3
    assert "--force" in roost.run("resume", "1").stderr
    assert "can't be reached" in roost.run("stop", "1").stderr
    let_it_work()
    roost.kill_server()
    start_server(roost)
    assert roost.json("diff", "w")["files"] == []
    fates.reconnect(workspace(session))
    assert roost.wait(session, "waiting")["waiting"]["reason"] == "early is written"
    turn_kept(roost, session, "early is written")

    roost.ok("send", "1", steps("late"))
    roost.wait(session, "working")
    fates.cut_off(workspace(session))
    let_it_work()
    roost.wait(roost.json("resume", "1", "write new.txt new\nsay anew", "--force"), "waiting")
    assert fates.existing() == [workspace(session, 1), workspace(session, 2)]
    fates.reconnect(workspace(session))
    roost.event(None, lambda event: event["data"].get("checkpoint") == "a1")
    eventually(lambda: fates.existing() == [workspace(session, 2)])

    assert roost.json("show", "1")["waiting"]["reason"] == "anew"
    assert [file["path"] for file in roost.json("diff", "w")["files"]] == ["early.txt", "new.txt"]
    assert "kept aside" in roost.ok("checkpoints", "w").stdout.splitlines()[-1]
    assert "late is written" in roost.ok("logs", "1").stdout
    roost.ok("restore", "w", "a1")
    assert inside(roost, "ls *.txt") == "early.txt\nlate.txt\n"


@pytest.mark.full
def test_a_checkpoint_that_is_on_its_way_when_its_workspace_is_given_up_on_is_kept_aside(roost, fates):
    session = roost.agent("say ready", "--name", "w")
    turn_kept(roost, session, "● ready")
    with fates.holding_up_checkpoints(workspace(session)) as is_one_held_up:
        roost.ok("send", "1", "write late.txt late\nhang")
        eventually(is_one_held_up)
        fates.cut_off(workspace(session))
        resuming = roost.start("resume", "1", "--force", "--detach")
        heard_of(roost, "workspace.opened", 2)
    assert resuming.wait() == 0
    assert roost.json("diff", "w")["files"] == []
    roost.wait(session, "waiting")
    roost.ok("restore", "w", "a1")
    assert inside(roost, "cat late.txt") == "late\n"


@pytest.mark.full
def test_a_checkpoint_that_fails_is_told_of_and_made_up_for_though_nothing_runs_any_more(roost, fates):
    def edit_unkept(name):
        assert roost.run("shell", "w", stdin=f"touch {name}").status == 0
        eventually(lambda: "was cut off" in str(roost.client.inbox()))

    def is_kept(name):
        latest = roost.client.checkpoints(session["worktree_id"])[0]
        return name in git(roost.repo, "ls-tree", "--name-only", latest["commit"])

    session = roost.wait(roost.json("run", "--name", "w", "--detach", "--", "true"), "ended")
    with fates.failing_checkpoints(workspace(session)):
        edit_unkept("a.txt")
        assert "w may have work that no checkpoint holds." in roost.run("worktrees", "rm", "w").stderr
    eventually(lambda: is_kept("a.txt") and "was cut off" not in str(roost.client.inbox()))

    with fates.failing_checkpoints(workspace(session)):
        edit_unkept("b.txt")
        roost.kill_server()
    start_server(roost)
    eventually(lambda: is_kept("b.txt"))


@pytest.mark.full
def test_a_workspace_that_cannot_start_gives_its_reason(roost, fates):
    fates.keep_from_starting(NO_ROOM)
    refused = roost.run("agent", "scripted", "say hello", "--detach", "--name", "w")
    assert refused.transcript.endswith(
        f"error: Its workspace can't start. {NO_ROOM}\nhint: See to that, then run `roost resume ID`.\n[exit 1]"
    )
    assert reasons_given(roost, NO_ROOM) == [True] * 3
    fates.keep_from_starting("Its image can't be pulled.")
    assert roost.run("resume", "1").status == 1
    assert reasons_given(roost, "Its image can't be pulled.") == [True] * 3

    fates.keep_from_starting("")
    session = roost.wait(roost.json("resume", "1"), "waiting")
    assert session["waiting"]["reason"] == "hello"
    fates.leave_note("f0000000-1.keeper", '[0, "an orphan"]')
    eventually(lambda: fates.existing() == [workspace(session, 3)])


@pytest.mark.full
def test_members_come_back_with_their_parent(roost, fates):
    with_children(roost)
    steps = "write api/prices.py RATE = 2\nrun git -C api commit -qam Raise\nwrite apps/web/new.js new"
    session = roost.agent(f"{steps}\nrun git checkout -q --detach\nsay done", "--name", "w")
    roost.ok("stop", "1")
    roost.ok("worktrees", "rm", "w/web", "--force")
    left_idle(roost, "workspace.closed", 1)
    roost.ok("undo")
    inside(roost, "git add -A; git commit -qm All")  # which takes a member for a submodule
    look = "git -C api log -1 --format=%s; git -C apps/web status -s; git status -sb; git show-ref --heads"
    before = inside(roost, look)
    assert before.startswith("Raise\n?? new.js\n## HEAD (no branch)\n")
    assert f"refs/heads/{session['branch']}\n" in before
    fates.destroy(workspace(session, 2))
    assert inside(roost, look) == before
    assert [file["path"] for file in roost.json("diff", "w/api")["files"]] == ["prices.py"]
    assert "apps/web" not in [file["path"] for file in roost.json("diff", "w")["files"]]


@pytest.mark.full
def test_a_server_that_is_killed_while_it_opens_a_workspace_goes_on(roost, fates):
    session = roost.agent("write a.txt one\nsay first", "--name", "w")
    turn_kept(roost, session, "● first")
    roost.kill_server()
    fates.destroy(workspace(session))
    for file in Path(roost.home.path("conversations")).rglob("history"):
        file.unlink()
    fates.cut_off(workspace(session, 2))  # so the next one never comes up
    start_server(roost)
    assert roost.wait(session, "ended")["ended"]["how"] == "lost"
    resuming = roost.start("resume", "1", "--detach")
    eventually(lambda: workspace(session, 2) in fates.existing())
    resuming.kill()  # or it might start a server that lacks this place
    roost.kill_server()
    fates.reconnect(workspace(session, 2))
    start_server(roost)

    assert "gets a brief" in roost.ok("resume", "1", "--detach").stderr
    assert inside(roost, "cat a.txt") == "one\n"
    eventually(lambda: fates.existing() == [workspace(session, 3)])
