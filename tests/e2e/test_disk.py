"""What roost keeps on disk stays within bounds, and `doctor` says what takes the space."""

import os
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from tests.support.cli import wait_until_gone
from tests.support.landing import with_checks
from tests.support.proposals import proposed
from tests.support.repos import files_in, git, make_repo, script, write
from tests.support.team import store

pytestmark = pytest.mark.full

KEEP_FEW = "checkpoints.keep_hours = 0\ncheckpoints.hourly_days = 0"
UNWATCHED = "checkpoints.settle_seconds = 600\ncheckpoints.longest_seconds = 600"


def edit(roost, path, text):
    write(path, {"file.txt": f"{text}\n"})
    return roost.client.take_checkpoint(Path(path).name)["id"]


def kept(roost, name="w"):
    return {each["id"] for each in roost.client.checkpoints(name)}


def pinned(roost):
    return {ref.rpartition("/")[2] for ref in git(roost.repo, "for-each-ref", "refs/roost").splitlines()}


def test_thinning_keeps_what_is_named_and_tells_of_the_rest(roost):
    roost.configure(UNWATCHED)
    with_checks(roost, '[check.fine]\nrun = "true"\n')
    session = roost.agent("write first.txt 1", "--name", "w")
    roost.event(session, lambda event: event["data"].get("reason") == "turn")
    path, named, surplus = session["path"], {}, []

    def step(why, *command):
        surplus.append(edit(roost, path, f"before {why}"))
        named[why] = edit(roost, path, why)
        roost.ok(*command)

    step("a comment", "comment", "w", "file.txt:1", "Why?", "--hold")
    step("a check", "check", "w")
    step("a look", "diff", "w")
    step("a turn", "send", "1", 'write second.txt 2\ncall finish_task {"summary": "Done."}')
    reported = roost.event(session, lambda event: event["type"] == "session.reported")
    roost.event(session, lambda event: event["data"].get("reason") == "turn", after=reported["number"])
    roost.ok("stop", "1")
    edit(roost, path, "before a restore")  # no surplus, since the checkpoint of an exit may be what finds it
    named["a restore"] = edit(roost, path, "a restore")
    edit(roost, path, "overwritten")
    roost.ok("restore", "w", named["a restore"])
    turns, commits = roost.json("turns", "w"), {c["id"]: c["commit"] for c in roost.json("checkpoints", "w")}

    assert roost.json("tidy")["checkpoints"] == 0
    roost.configure(KEEP_FEW)
    assert roost.json("tidy")["checkpoints"] >= len(surplus)
    assert kept(roost) == pinned(roost)
    assert kept(roost).isdisjoint(surplus)
    assert kept(roost) >= {*named.values(), roost.json("show", "1")["report"]["checkpoint"]}
    assert roost.run("restore", "w", surplus[1]).transcript == snapshot("""\
error: The checkpoint c5 of w has been thinned out.
hint: Its neighbours are c4 and c6. checkpoints.keep_hours says how long all are kept.
[exit 1]\
""")

    # As after a kill between the rows and the refs, while a next checkpoint was being taken.
    prefix = git(roost.repo, "for-each-ref", "--format=%(refname:rstrip=1)", "--count=1", "refs/roost")
    for name in (surplus[0], "c999"):
        git(roost.repo, "update-ref", f"{prefix}/{name}", commits[surplus[0]])
    roost.ok("tidy")
    assert pinned(roost) == {*kept(roost), "c999"}

    git(roost.repo, "gc", "--quiet", "--prune=now")
    git(roost.repo, "fsck")
    assert roost.json("turns", "w") == turns
    assert files_in(roost.repo, commits[named["a comment"]])["file.txt"] == "a comment"
    assert "-a look" in roost.ok("diff", "w", "--unseen").stdout
    roost.ok("undo")
    assert Path(path, "file.txt").read_text() == "overwritten\n"


def test_the_files_at_an_exit_stay_though_a_change_had_taken_them_first(roost):
    roost.configure(f"{UNWATCHED}\n{KEEP_FEW}")
    path = roost.json("run", "--name", "w", "--detach", "--", "cat")["path"]
    surplus, at_exit = edit(roost, path, "early"), edit(roost, path, "generated")
    roost.ok("stop", "1")
    edit(roost, path, "thrown away")
    roost.ok("tidy")
    assert kept(roost) & {surplus, at_exit} == {at_exit}


def test_a_proposal_keeps_the_plan_that_was_read(roost):
    roost.configure(f"{UNWATCHED}\n{KEEP_FEW}")
    proposed(roost, "drafted")
    path = roost.client.worktree("dark-mode")["path"]
    surplus, read, _, latest = (edit(roost, path, number) for number in range(4))
    roost.client.mark_plan_read("1", read)
    roost.ok("tidy")
    assert kept(roost, "dark-mode") & {surplus, read, latest} == {read, latest}
    roost.ok("proposal", "show", "1")


def test_a_sandbox_keeps_what_it_borrows_of_thinned_checkpoints(roost):
    roost.configure(f"{UNWATCHED}\n{KEEP_FEW}")
    path = roost.json("run", "--name", "w", "--place", "sandbox", "--", "true")["path"]
    surplus = [edit(roost, path, number) for number in range(3)][:-1]
    roost.ok("tidy")
    assert pinned(roost) == {*kept(roost), "thinned"}
    assert kept(roost).isdisjoint(surplus)
    roost.ok("run", "--name", "w", "--", "git", "gc", "--quiet")  # it drops its copies of what it can borrow
    git(roost.repo, "gc", "--quiet", "--prune=now")
    roost.ok("run", "--name", "w", "--", "git", "fsck")


def test_the_server_thins_by_itself_and_then_leaves_the_repository_alone(roost):
    roost.configure(f"{UNWATCHED}\n{KEEP_FEW}\ndisk.tidy_seconds = 0.05")
    calls, real_path = roost.scratch / "calls", roost.environment["PATH"]
    script(
        roost.scratch / "bin/git", f'echo "${{GIT_DIR%/.git}} $*" >> {calls}; PATH={real_path} exec git "$@"'
    )
    roost.environment["PATH"] = f"{roost.scratch}/bin:{real_path}"
    path = roost.json("run", "--name", "w", "--", "true")["path"]
    surplus, _ = edit(roost, path, 1), edit(roost, path, 2)
    roost.event(None, lambda event: event["type"] == "checkpoint.thinned")
    assert surplus not in kept(roost)

    def rounds_in_a_second_project(name):
        """Each is known by its event, so this waits without sleeping."""
        other = roost.json("run", "--name", name, "--", "true", cwd=make_repo(roost.scratch / name))["path"]
        after = roost.client.events()[-1]["number"]
        for text in (1, 2):
            edit(roost, other, text)
        roost.event(None, lambda event: event["type"] == "checkpoint.thinned", after=after)

    rounds_in_a_second_project("one")
    packings = calls.read_text().count(f"{roost.repo} rev-list --unpacked")
    rounds_in_a_second_project("two")
    assert calls.read_text().count(f"{roost.repo} rev-list --unpacked") == packings > 0


def test_the_oldest_output_goes_and_its_gap_is_marked(roost):
    def printed(count):
        session = roost.json("run", "--name", "w", "--", "sh", "-c", f"yes | head -c {count}; echo end")
        wait_until_gone(roost.client.session(session["id"])["processes"][0]["holder_pid"])

    agent = roost.agent("say Remember this", "--name", "w")
    roost.ok("stop", "1")
    wait_until_gone(roost.client.session(agent["id"])["processes"][0]["holder_pid"])
    printed(2**21)
    printed(2**19)
    before = [roost.ok(command, "1").stdout for command in ("screen", "transcript", "events")]
    assert roost.json("tidy")["output_bytes"] == 0
    roost.configure("record.total_mb = 1")
    assert roost.json("tidy")["output_bytes"] > 2**21
    assert "bytes of output were not kept" in roost.ok("logs", "1").stdout
    assert roost.ok("logs", "2").stdout == "[roost: 2,097,156 bytes of output were not kept]\n"
    assert len(roost.ok("logs", "3").stdout) == 2**19 + 4
    assert [roost.ok(command, "1").stdout for command in ("screen", "transcript", "events")] == before
    assert store(roost, "SELECT count(*) FROM processes WHERE kept_output > 0") == [(1,)]


def test_doctor_lists_the_largest_first_and_its_remedies_free_the_space(roost):
    with_checks(roost, '[check.large]\nrun = "head -c 30000000 /dev/urandom > left-behind"\n')
    path = roost.json("run", "--name", "w", "--", "true")["path"]
    write(path, {"large.bin": os.urandom(2 * 2**20)})
    roost.ok("check", "w")

    def space():
        found = [fact for fact in roost.json("doctor") if "bytes" in fact]
        assert all(fact["fix"] and fact["is_whole"] for fact in found)
        assert found == sorted(found, key=lambda fact: -fact["bytes"])
        return {fact["name"].removeprefix("space: "): fact for fact in found}

    roost.ok("server", "stop")
    files, before = sorted(os.listdir(roost.home.folder)), space()
    assert sorted(os.listdir(roost.home.folder)) == files
    assert next(iter(before)) == "checkouts for checks"
    assert before["worktrees"]["detail"] == "2.0 MiB, in app:w"
    assert before["checkpoints of app"]["bytes"] // 2**20 == 2
    assert "Lower checks.keep_days (7), then run `roost tidy`." in roost.ok("doctor").stdout

    roost.ok("config", "set", "checks.keep_days", "0")
    assert "Removed 1 checkout of checks." in roost.ok("tidy").stdout
    assert "checkouts for checks" not in space()
    roost.ok("check", "w")
    roost.ok("worktrees", "rm", "w", "--force")
    assert "trash" in space()
    roost.ok("config", "set", "undo.days", "0")
    roost.ok("tidy")
    assert space().keys().isdisjoint(["trash", "worktrees"])
