"""The same commands in every place, and in one that shares no path or git directory with the server."""

import os
from pathlib import Path

import pytest

from tests.support.apart import start_server
from tests.support.cluster import KUBERNETES
from tests.support.containers import CONTAINER, REMOTE
from tests.support.landing import with_checks
from tests.support.repos import commit, git, write
from tests.support.vaults import folder_vault


@pytest.fixture(params=["host", "apart", "sandbox", CONTAINER, REMOTE, KUBERNETES])
def place(request, roost):
    is_container = request.param.startswith("container")
    if is_container:
        request.getfixturevalue("podman").equip(roost, request.param)
    if request.param == "kubernetes":
        request.getfixturevalue("cluster").equip(roost)
    roost.configure("timeouts.revive_seconds = 600\ncheckpoints.settle_seconds = 0.05")
    start_server(roost)
    yield "sandbox" if is_container else request.param
    roost.client.stop_server()  # while its engine or cluster is still there


def test_a_sessions_whole_life(roost, place):
    session = roost.agent("write a.txt one\nsay first", "--name", "w", "--place", place)
    assert Path(session["path"]).exists() == (place in ("host", "sandbox"))
    assert len(git(roost.repo, "worktree", "list").splitlines()) == (2 if place == "host" else 1)
    terminal = roost.terminal("attach", "w")
    terminal.expect("● first")
    terminal.type("run echo two > b.txt\r")
    roost.event(None, lambda event: event["data"].get("checkpoint") == "c3")
    terminal.expect("b.txt\n>")
    terminal.type("\x1d")
    assert terminal.wait() == 0
    assert [file["path"] for file in roost.json("diff", "w")["files"]] == ["a.txt", "b.txt"]

    roost.ok("stop", "w")
    roost.wait(roost.json("resume", "w", "say second"), "waiting")
    assert "● first\n" in roost.ok("screen", "w").stdout
    roost.ok("stop", "w")

    def files():
        return roost.ok("run", "--worktree", "w", "ls").stdout.split()

    roost.ok("restore", "w", "c1")
    assert files() == ["README.md"]
    roost.ok("undo")
    assert "a.txt (+1 -0)" in roost.run("worktrees", "rm", "w").stderr
    roost.ok("worktrees", "rm", "w", "--force")
    roost.ok("undo")
    assert files() == ["README.md", "a.txt", "b.txt"]
    assert roost.run("shell", "w", stdin="cat b.txt; exit 3").transcript == "two\n[exit 3]"


@pytest.mark.full
def test_a_turn_survives_the_server_being_killed(roost, place, request):
    (pipes := roost.scratch / "pipes").mkdir()
    os.mkfifo(gate := pipes / "gate")
    os.mkfifo(passed := pipes / "passed")
    if place == "kubernetes":  # no pipe leads into a pod
        gate, passed = "~/gate", "~/passed"
    roost.configure(f'sandbox.read = "{pipes}"')
    steps = f"say before\nrun cat {gate}\nwrite after.txt a\nsay after\nrun : > {passed}"
    steps = f"run mkfifo {passed} {gate}\n{steps}" if place == "kubernetes" else steps
    session = roost.agent(steps, "--place", place, until="working")
    roost.kill_server()
    if place == "kubernetes":
        made = f"until [ -p {gate} ]; do sleep 0.1; done"
        request.getfixturevalue("cluster").shell(f"{made}; : > {gate}; cat {passed}")
    else:
        gate.write_text("")
        passed.read_text()
    start_server(roost)

    assert roost.wait(session, "waiting")["waiting"] == {"kind": "turn_ended", "reason": "after"}
    logs = roost.ok("logs", "1").stdout
    assert (logs.count("● before\n"), logs.count("● after\n")) == (1, 1)
    activities = [
        event["data"]["activity"] for event in roost.json("events", "1") if "activity" in event["data"]
    ]
    assert activities == ["starting", "working", "waiting"]
    assert "+a\n" in roost.ok("diff", "1").stdout


def test_only_host_gets_the_callers_environment(roost, place):
    printed = roost.ok("run", "--place", place, "env", env={"TOKEN": "s3cret"}).stdout
    assert ("TOKEN=s3cret" in printed) == (place == "host")
    assert "LANG=C.UTF-8" in printed


@pytest.mark.full
def test_checks_and_a_local_landing(roost, place):
    with_checks(roost, '[setup]\nrun = "true"\n[check.both]\nrun = "test -e a.txt && git log"\n')
    roost.ok("run", "--name", "w", "--place", place, "touch", "b.txt")
    assert roost.run("check", "w").status == 1
    roost.ok("run", "--worktree", "w", "touch", "a.txt")
    roost.ok("check", "w")
    commit(roost.repo, {"mine.txt": "mine"})
    landed = roost.json("land", "w", "--local")
    assert landed["checks"]["tree"] == git(roost.repo, "rev-parse", "main^{tree}")
    assert {path.name for path in roost.repo.glob("*.txt")} == {"a.txt", "b.txt", "mine.txt"}
    assert roost.ok("run", "--worktree", "w", "git", "status", "--porcelain").stdout == ""
    assert [each["removed"] for each in roost.json("clean")] == [True]
    roost.ok("undo")
    roost.ok("undo")
    assert {path.name for path in roost.repo.glob("*.txt")} == {"mine.txt"}


@pytest.mark.full
@pytest.mark.parametrize("place", ["apart"], indirect=True)
def test_a_place_that_cannot_reach_a_vault_refuses_to_edit_it_in_a_new_worktree_and_a_joined_one(
    roost, place
):
    folder_vault(roost)
    roost.agent("say Hello", "--name", "w", "--place", place)
    for where in (("--place", place), ("--worktree", "w")):
        refused = roost.run("agent", "scripted", "--detach", "--edit-vault", "notes", *where)
        assert "That place can't reach" in refused.stderr
    assert (len(roost.client.sessions("all")), len(roost.client.worktrees())) == (1, 1)


@pytest.mark.full
def test_a_folder_to_copy_arrives_and_is_no_part_of_the_change(roost, place):
    write(roost.repo, {"data/large": b"x" * (5 << 20), "data/tool": "echo ran"})
    (roost.repo / "data/tool").chmod(0o755)
    (roost.repo / "data/bin").symlink_to("tool")
    with_checks(roost, '[setup]\ncopy = ["data"]\n')
    done = roost.ok("run", "--name", "w", "--place", place, "--", "sh", "-c", "data/bin; wc -c < data/large")
    assert done.stdout.split() == ["ran", str(5 << 20)]
    assert roost.json("diff", "w")["files"] == []
