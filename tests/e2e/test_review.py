"""The change as it is reviewed."""

import os
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from roost.client import Refusal
from roost.client.line import Line
from tests.support.pictures import PNG
from tests.support.repos import commit, git, write
from tests.support.review import numbered, turn


def changed(change):
    return {file["path"]: (file["added"], file["removed"]) for file in change["files"]}


def test_files_are_shown_for_what_they_are_and_load_one_by_one(roost):
    before = {"moved": numbered(20), "run.sh": "true\n", "logo.png": PNG, "swap": "file\n", "gone": "x\n"}
    write(roost.repo, before)
    (roost.repo / "lib").mkdir()
    git(roost.repo, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    commit(roost.repo)
    work, client = Path(roost.agent("say hi", "--name", "w")["path"]), roost.client
    (work / "moved").rename(work / "new *name")
    (work / "run.sh").chmod(0o755)
    (work / "link").symlink_to("/etc/passwd")
    page = "<script>alert(1)</script>\n"
    write(work, {"logo.png": PNG + b"more", "swap": None, "swap/inner": "deep\n", "gone": None})
    write(work, {"page.png": page, os.fsdecode(b"\xff.bin"): b"\0\1"})
    git(work, "update-index", "--cacheinfo", f"160000,{'2' * 40},lib")
    roost.ok("viewed", "w", "moved", "gone", "run.sh")
    assert roost.ok("diff", "w", "--stat").transcript == snapshot("""\
deleted   +0      -1  gone (viewed)
modified  +1      -1  lib (submodule 1111111 -> 2222222)
added     +1      -0  link (symbolic link)
modified  binary      logo.png (image)
renamed   +0      -0  moved -> new *name (viewed)
added     +1      -0  page.png
modified  +0      -0  run.sh (file -> executable, viewed)
deleted   +0      -1  swap
added     +1      -0  swap/inner
added     binary      \\xff.bin
10 files, +4 -3
""")

    change = client.change("w")
    kinds = {file["path"]: file["kind"] for file in change["files"] if file["kind"] != "text"}
    assert kinds == {"lib": "submodule", "link": "symlink", "logo.png": "image", "\\xff.bin": "binary"}
    whole = client.patch("w")
    write(work, {"page.png": "later\n", "run.sh": "false\n"})
    patches = [client.patch_of("w", change, file["path"]) for file in change["files"]]
    assert [patch.count(b"diff --git ") for patch in patches] == [1] * len(patches)
    assert b"".join(patches) == whole
    assert [file["path"] for file in client.change("w")["files"] if file["viewed"]] == ["gone", "new *name"]

    def served(path, side="new"):
        route = f"/worktrees/w/change/{change['old']}/{change['new']}/content"
        line = Line(roost.home, starts_server=False, patience=60)
        response = line.request("GET", route, path=path, side=side)
        assert response.headers["x-content-type-options"] == "nosniff"
        assert "sandbox" in response.headers["content-security-policy"]
        return response.headers["content-type"], response.body()

    assert served("logo.png", "old") == ("image/png", PNG)
    assert served("logo.png") == ("image/png", PNG + b"more")
    assert served("page.png") == ("application/octet-stream", page.encode())
    assert (served("link")[1], served("\\xff.bin")[1]) == (b"/etc/passwd", b"\0\1")
    for path in ("gone", "../README.md", "swap", "lib"):
        with pytest.raises(Refusal, match=r"has no file|is a submodule"):
            served(path)
    with pytest.raises(Refusal, match="has no tree"):
        client.patch_of("w", {**change, "old": "--output=x"})


@pytest.mark.parametrize("how", ["merge", pytest.param("rebase", marks=pytest.mark.full)])
def test_turns_and_what_is_unseen_leave_out_what_the_base_brought(roost, how):
    commit(roost.repo, {"shared": numbered(30)})
    session, client = (
        roost.agent("write first one\nrun sed -i 2s/^/mine/ shared", "--name", "w"),
        roost.client,
    )
    work = Path(session["path"])
    assert "+mineline 2" in roost.ok("diff", "w", "--unseen").stdout
    looked_at = client.checkpoints("w")[0]["id"]
    write(work, {"by-hand": "x\n"})
    commit(work)
    client.change("w")
    commit(roost.repo, {"shared": numbered(31), "theirs": "x\n"})

    unattended = "-c user.name=Ada -c user.email=ada@example.com -c core.editor=true"
    turn(roost, session, f"run git {unattended} {how} main\nwrite second two")
    turn(roost, session, "run mv first renamed")
    change = client.change("w")
    assert changed(change) == {"by-hand": (1, 0), "renamed": (1, 0), "second": (1, 0), "shared": (1, 1)}
    links = {file["path"]: file["turns"] for file in change["files"]}
    assert links == {"by-hand": [], "renamed": [1, 3], "second": [2], "shared": [1]}
    asked = [part["number"] for part in client.transcript(session["id"]) if part["kind"] == "user"]
    assert [(each["session"], each["part"]) for each in change["turns"]] == [
        (session["id"], n) for n in asked
    ]
    assert changed(client.change("w", turn=2)) == {"second": (1, 0)}
    assert [each["number"] for each in roost.json("turns", "w", "--file", "renamed")] == [1, 3]
    assert "theirs" in changed(client.change("w", since=looked_at))
    assert client.patch("w", since=looked_at, own=True) == client.patch("w", unseen=True)
    assert list(changed(client.change("w", unseen=True))) == ["by-hand", "renamed", "second"]
    assert "+two" in roost.ok("diff", "w", "--unseen").stdout
    assert client.change("w", unseen=True)["files"] == []

    commit(work)
    git(roost.repo, "merge", "--ff-only", session["branch"])
    assert client.change("w")["files"] == []
    assert changed(client.change("w", turn=2)) == {"second": (1, 0)}
    assert changed(client.change("w", until=looked_at)) == {"first": (1, 0), "shared": (1, 1)}


@pytest.mark.full
def test_a_conflict_with_the_base_shows_as_how_it_was_settled(roost):
    commit(roost.repo, {"shared": "start\n"})
    session, client = roost.agent("write shared mine", "--name", "w"), roost.client
    work = Path(session["path"])
    commit(work)
    roost.ok("diff", "w")
    commit(roost.repo, {"shared": "theirs\n", "other": "x\n"})
    git(work, "merge", "main", check=False)
    assert list(changed(client.change("w"))) == ["shared"]
    commit(work, {"shared": "both\n"})
    assert client.patch("w").endswith(b"-theirs\n+both\n")
    unseen = client.patch("w", unseen=True).decode()
    assert "-mine\n-=======\n-theirs\n" in unseen
    assert unseen.endswith("+both\n")
    assert "other" not in unseen


@pytest.mark.full
def test_a_turn_that_runs_or_was_cut_off_has_its_edits(roost):
    session = roost.agent("write one 1\nask Go on?", "--name", "w")
    [running] = roost.json("turns", "w")
    assert (running["ended_at"], running["files"], running["prompt"]) == (None, ["one"], "write one 1")
    roost.ok("stop", "w")
    roost.ok("resume", "w", "write two 2", "--detach")
    roost.wait(session, "waiting")
    assert [each["files"] for each in roost.json("turns", "w")] == [["one"], ["two"]]
    assert list(changed(roost.json("diff", "w", "--turn", "last"))) == ["two"]
    mistakes = (("--turn", "0"), ("--turn", "1", "--unseen"), ("--until", "c99"), ("--file", "nothing"))
    assert "\n".join(roost.run("diff", "w", *flags).transcript for flags in mistakes) == snapshot("""\
error: w has no turn 0.
hint: `roost turns w` lists its turns.
[exit 1]
error: --turn and --unseen each say where to start.
hint: Give only one of them.
[exit 1]
error: w has no checkpoint c99.
hint: `roost checkpoints w` lists them.
[exit 1]
error: The change has no file nothing.
hint: `roost diff --stat` lists its files.
[exit 1]\
""")
