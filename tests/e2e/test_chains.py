"""Tasks start on their predecessors' changes, keep up with them, and land after them."""

import pytest
from inline_snapshot import snapshot

from tests.support.apart import start_server
from tests.support.chains import CHECK, Link, once, with_autopilot
from tests.support.repos import commit, git, make_repo, numbered, write
from tests.support.transcripts import Gate


def history(folder, since):
    """Each commit's files, oldest first."""
    commits = git(folder, "rev-list", "--reverse", "--no-merges", f"{since}..HEAD").split()
    return [git(folder, "show", "--format=", "--name-only", each).split() for each in commits]


def test_a_chain_starts_on_checked_work_follows_a_revision_and_lands_in_order(roost):
    with_autopilot(roost)
    start = git(roost.repo, "rev-parse", "HEAD")
    a = Link.after(roost).hand_back({"a": "one\n", "oops": "a secret\n", "f": numbered(l1="a")})
    write(a.path, {"unchecked": "later\n"})
    b = Link.after(roost, a)
    assert sorted(each.name for each in b.path.iterdir()) == [
        ".git",
        "README.md",
        "a",
        "f",
        "oops",
        "roost.toml",
    ]
    commit(b.path, {"f": numbered(l1="b")}, "Edit the line of a")
    b.hand_back({"b": "b\n"})
    c = Link.after(roost, b)
    write(c.path, {"c": "c\n"})
    assert (b.own_files, c.own_files, c.stands_on) == (["b", "f"], ["c"], ["app-1", "app-2"])
    assert roost.json("conflicts") == []
    assert "main + app-1 + app-2" in roost.ok("worktrees").stdout
    assert "app-1 (APP-1), app-2 (APP-2)" in roost.ok("show", c.key).stdout

    a.hand_back({"a": "two\n", "oops": None, "unchecked": None})
    b.passes_with("a", "two\n")
    once(roost, lambda: any(each["summary"] == "update app-3 from app-2" for each in roost.client.undoable()))
    c.hand_back({})
    assert not (c.path / "oops").exists()
    assert [each["path"] for each in roost.json("show", c.key)["report"]["files"]] == ["c"]
    checks = roost.json("show", b.key)["report"]["checks"]
    assert (checks["verdict"], checks["stale"], len(checks["results"])) == ("passed", False, 1)

    assert roost.run("land", c.name, "--local", "--force").transcript == snapshot("""\
error: app-3 was set aside. app-3 stands on app-1, app-2, which have not landed.
hint: Land them in order, with `roost land app-1 app-2 app-3 --local`.
[exit 1]""")
    landed = roost.json("land", c.name, a.name, b.name, "--local")
    assert [each["worktree"] for each in landed] == [a.name, b.name, c.name]
    assert history(roost.repo, start) == [["a", "f"], ["f"], ["b"], ["c"]]
    assert git(roost.repo, "log", "-1", "--format=%an: %s", "HEAD~2") == "Ada: Edit the line of a"
    assert c.stands_on == []


@pytest.mark.full
def test_a_diamond_starts_on_the_merge_and_only_its_own_parts_conflict(roost):
    with_autopilot(roost, f'{CHECK}[check.of_b]\nrun = "true"\npaths = ["b"]\n')
    a = Link.after(roost).hand_back({"new": numbered()})
    b = Link.after(roost, a).hand_back({"new": numbered(l1="b"), "b": "b\n"})
    c = Link.after(roost, a).hand_back({"new": numbered(l1="c")})
    last = roost.task("Last", "--after", b.key, "--after", c.key)
    assert roost.run("task", "start", last, "--with", "scripted").transcript == snapshot("""\
error: APP-4 can't stand on both app-2 and app-3, which conflict in new.
hint: Land app-2; `roost update app-3` then hands the conflict to its agent.
[exit 1]""")
    assert [(each["worktrees"], each["files"]) for each in roost.json("conflicts")] == [
        ([b.name, c.name], ["new"])
    ]

    c.hand_back({"new": numbered(l30="c")})
    commit(roost.repo, {"new": "main\n"})
    assert [(each["worktrees"], each["base"]) for each in roost.json("conflicts")] == [([a.name], "main")]
    git(roost.repo, "reset", "--hard", "HEAD~")
    d = Link(roost, last).hand_back({"d": "d\n"})
    assert ((d.path / "new").read_text(), d.own_files) == (numbered(l1="b", l30="c"), ["d"])
    assert [each["state"] for each in roost.json("show", last)["report"]["checks"]["results"]] == [
        "passed"
    ] * 2

    roost.ok("land", a.name, b.name, "--local")
    once(roost, lambda: git(d.path, "rev-parse", "HEAD~") == git(roost.repo, "rev-parse", "HEAD"))
    later = Link.after(roost, b, c)
    assert (later.stands_on, later.own_files) == ([c.name], [])
    assert (later.path / "new").read_text() == numbered(l1="b", l30="c")
    apart = Link.after(roost, c, flags=("--base", "main"))
    assert (apart.stands_on, (apart.path / "new").read_text()) == ([], numbered(l1="b"))


@pytest.mark.full
def test_a_move_waits_for_the_turn_can_be_undone_and_hands_its_conflict_over(roost):
    with_autopilot(roost)
    start, gate = git(roost.repo, "rev-parse", "HEAD"), Gate(roost)
    a = Link.after(roost).hand_back({"f": numbered(l1="a")})
    b, sibling = (Link.after(roost, a).hand_back({name: "own\n"}) for name in ("b", "c"))
    roost.ok("send", b.key, f"run cat {gate.path}")
    roost.wait(b.session, "working")
    a.hand_back({"f": numbered(l1="a2")})
    sibling.passes_with("f", numbered(l1="a2"))
    assert (b.path / "f").read_text() == numbered(l1="a")
    roost.ok("task", "edit", sibling.key, "--status", "canceled")
    roost.kill_server()
    gate.open()
    roost.ok("server", "start")
    b.passes_with("f", numbered(l1="a2"))

    assert "update app-2 from app-1" in roost.ok("undo").transcript
    assert b.snag("behind") == snapshot(
        "It is behind app-1, since its update was taken back. `roost update app-2` makes it again."
    )
    assert ((b.path / "f").read_text(), b.own_files) == (numbered(l1="a"), ["b"])
    assert roost.json("update", b.name)["outcome"] == "updated"
    assert roost.json("update", b.name)["outcome"] == "up_to_date"

    b.hand_back({"f": numbered(l1="b")})
    a.hand_back({"f": numbered(l1="a3")})
    assert b.snag("conflicts").startswith(
        "It conflicts with app-1 in f, and the merge has not been concluded."
    )
    assert "these files conflict:\n- f\n" in roost.json("show", b.key)["messages"][-1]["text"]
    commit(b.path, {"f": numbered(l1="a3 and b")}, "Resolve")
    b.passes_with("f", numbered(l1="a3 and b"))
    assert (b.worktree["chain_problem"], b.own_files) == (None, ["b", "f"])
    roost.ok("land", b.name, a.name, "--local")
    assert history(roost.repo, start) == [["f"], ["b", "f"]]
    assert git(roost.repo, "rev-list", "--merges", "HEAD") == ""


@pytest.mark.full
def test_a_move_that_breaks_the_checks_goes_back_to_the_agent_and_no_further(roost):
    with_autopilot(roost, '[check.alike]\nrun = "test ! -e b || cmp a b"\n')
    a = Link.after(roost).hand_back({"a": "one\n"})
    b = Link.after(roost, a).hand_back({"b": "one\n"})
    c = Link.after(roost, b).hand_back({"c": "c\n"})
    a.hand_back({"a": "two\n"})
    roost.event(b.session, lambda event: event["type"] == "session.sent_back")
    assert (c.path / "a").read_text() == "one\n"
    b.hand_back({"b": "two\n"})
    c.passes_with("a", "two\n")

    commit(roost.repo, {"news": "news\n"})
    git(c.path, "merge", "--no-edit", "main")
    assert c.own_files == ["c"]


@pytest.mark.full
def test_a_predecessor_is_landed_and_unlanded_canceled_removed_and_squashed_by_hand(roost):
    with_autopilot(roost)
    a = Link.after(roost).hand_back({"a": "a\n"})
    b = Link.after(roost, a).hand_back({"b": "b\n"})

    def is_on_main():
        return not b.stands_on and git(b.path, "rev-parse", "HEAD") == git(roost.repo, "rev-parse", "HEAD")

    roost.ok("land", a.name, "--local")
    once(roost, is_on_main)
    roost.ok("undo", next(each["number"] for each in roost.client.undoable() if each["kind"] == "land"))
    once(roost, lambda: b.stands_on == [a.name] and "APP-1" in git(b.path, "log", "-1", "--format=%s"))
    assert b.own_files == ["b"]

    roost.ok("task", "edit", a.key, "--status", "canceled")
    assert b.snag("canceled") == snapshot(
        "APP-2 builds on APP-1, which was canceled. Reopen APP-1, or land app-1, "
        "or do without its change: `roost task edit APP-2 --not-after APP-1`."
    )
    assert "which was canceled" in roost.run("land", b.name, "--local").stderr
    roost.ok("task", "edit", b.key, "--not-after", a.key)
    once(roost, is_on_main)
    assert not (b.path / "a").exists()
    roost.ok("task", "edit", a.key, "--status", "done")
    roost.ok("task", "edit", b.key, "--after", a.key)
    b.passes_with("a", "a\n")

    roost.ok("stop", a.session["id"])
    roost.ok("worktrees", "rm", a.name, "--force")
    assert "whose worktree app-1 was removed" in b.snag("removed")
    commit(roost.repo, {"a": "a\n", "more": "more\n"}, "Squashed")
    once(roost, is_on_main)
    assert (b.worktree["chain_problem"], b.own_files) == (None, ["b"])


@pytest.mark.full
@pytest.mark.parametrize("place", ["apart", "sandbox"])
def test_a_chain_in_a_place_with_a_repository_of_its_own(roost, place):
    start_server(roost)
    with_autopilot(roost)
    start, links = git(roost.repo, "rev-parse", "HEAD"), []

    def do(link, steps):
        before = len(roost.client.session(link.session["id"])["reports"])
        roost.ok("send", link.key, f"{steps}\nfinish Done.")
        once(roost, lambda: len(roost.client.session(link.session["id"])["reports"]) > before)
        once(roost, lambda: link.worktree["checks"] == "passed")

    for name in "ab":
        links.append(Link.after(roost, *links, flags=("--place", place)))
        do(links[-1], f"write {name} one")
    do(links[0], "write a two")
    roost.event(None, lambda event: event["type"] == "worktree.updated")
    assert links[1].own_files == ["b"]
    roost.ok("land", "app-2", "app-1", "--local")
    assert history(roost.repo, start) == [["a"], ["b"]]


@pytest.mark.full
def test_work_in_another_repository_must_land_first(roost):
    with_autopilot(roost)
    a = Link.after(roost)
    roost.ok("adopt", make_repo(roost.scratch / "api"))
    roost.ok("repo", "add", "api", a.name)
    a.hand_back({"a": "a\n", "api/new": "new\n"})
    key = roost.task("Later", "--after", a.key)
    assert "`roost land app-1/api`" in roost.run("task", "start", key, "--with", "scripted").stderr
    roost.ok("land", "app-1/api", "--local")
    assert Link(roost, key).stands_on == [a.name]
