"""Whatever else happens around a landing, no work is lost and none is reported as landed that isn't."""

import pytest
from inline_snapshot import snapshot

from tests.support.landing import with_checks, worked
from tests.support.repos import add_submodule, commit, git, make_repo, paths_in, script, write
from tests.support.transcripts import Gate

pytestmark = pytest.mark.full


def kept(roost):
    return {each["worktree"]: each["kept_because"] for each in roost.json("clean")}


def test_a_conflict_that_leaves_the_bases_files_as_they_are_is_no_landing(roost):
    commit(roost.repo, {"logo.png": b"\0old"})
    worked(roost, "drawn", r"printf '\0theirs' > logo.png")
    worked(roost, "deleted", "rm README.md")
    commit(roost.repo, {"logo.png": b"\0mine", "README.md": "edited\n"})
    told = roost.run("land", "drawn", "deleted", "--local").stderr
    assert "drawn conflicts with main in logo.png" in told
    assert "deleted conflicts with main in README.md" in told
    assert kept(roost) == {}


def test_clean_keeps_whatever_is_nowhere_else(roost):
    add_submodule(roost.repo, make_repo(roost.scratch / "lib"), "lib")
    save = "git -c user.name=A -c user.email=a@example.com commit -qm"
    paths = {name: worked(roost, name, f"touch {name}.txt") for name in ("back", "aside", "dropped")}
    worked(roost, "inner", f"cd lib && touch new && git add new && {save} New")
    roost.ok("land", "back", "--local")
    write(paths["back"], {"more.txt": "more"})
    assert "lib" in roost.ok("land", "back", "aside", "inner", "dropped", "--local").stderr

    write(paths["back"], {"more.txt": None})
    commit(paths["aside"], {"later.txt": "later"})
    git(paths["aside"], "switch", "--detach", "HEAD~")
    git(roost.repo, "reset", "--hard", "HEAD~")
    assert kept(roost) == {
        "back": "It has work that is newer than what was landed.",
        "aside": "Its branch, agent/aside, has commits that were never landed.",
        "dropped": "What was landed is no longer in main.",
        "inner": "Your checkout lacks the commit that it has of the submodule lib.",
    }


def test_clean_keeps_the_base_of_another_and_names_a_task_that_is_still_open(roost):
    key = roost.task()
    write(roost.start_task(key)["path"], {"a.txt": "a"})
    roost.ok("land", key, "--local")
    worked(roost, "upper", "touch b.txt", "--base", "agent/app-1")
    assert kept(roost) == {"app-1": "Its branch is the base of upper."}
    roost.ok("land", "upper", key, "--local")
    assert roost.ok("clean").transcript == snapshot("""\
Removed upper.
Removed app-1.
APP-1 is still open. `roost task done APP-1` marks it done.
`roost undo` brings them back.
""")


def test_a_landing_that_was_rebased_is_not_called_undone_while_its_files_stay(roost):
    worked(roost, "w", "echo a > a.txt")
    roost.ok("land", "w", "--local")
    git(roost.repo, "switch", "--create", "theirs", "HEAD~")
    commit(roost.repo, {"theirs.txt": "theirs"})
    git(roost.repo, "rebase", "theirs", "main")
    assert "main has moved on" in roost.run("undo").stderr
    roost.ok("undo", "--revert")
    assert paths_in(roost.repo, "main") == ["README.md", "theirs.txt"]


def test_work_that_was_reverted_does_not_count_as_landed(roost):
    path = worked(roost, "w", "touch a.txt")
    roost.ok("land", "w", "--local")
    write(path, {"b.txt": "b"})
    roost.ok("land", "w", "--local")
    roost.ok("undo", "--revert")
    assert roost.run("land", "w", "--local").status == 1
    assert kept(roost) == {"w": "It has work that is newer than what was landed."}


def test_an_undo_spares_ignored_files_in_a_folder_that_the_landing_made(roost):
    commit(roost.repo, {"data": "a file", ".gitignore": "*.db\n"})
    worked(roost, "w", "rm data; mkdir data; touch data/a.txt")
    roost.ok("land", "w", "--local")
    write(roost.repo, {"data/mine.db": "precious"})
    assert "would be overwritten: data" in roost.run("undo").stderr
    (roost.repo / "data/mine.db").unlink()
    roost.ok("undo")
    assert (roost.repo / "data").read_text() == "a file"


def test_no_file_is_moved_under_a_commits_hooks(roost):
    gate = Gate(roost)
    worked(roost, "w", "touch a.txt")
    commit(roost.repo, {"theirs.txt": "theirs"})
    script(roost.repo / ".git/hooks/pre-commit", f"cat {gate.path}")
    landing = roost.start("land", "w", "--local")
    with gate.path.open("w"):
        for command in (("update", "w"), ("restore", "w", "c1")):
            assert "A landing is committing in w" in roost.run(*command).stderr
    assert landing.wait(60) == 0


def test_a_commit_that_fails_leaves_the_index_as_it_was(roost):
    path = worked(roost, "w", "echo staged > a.txt; git add a.txt; echo later > a.txt; touch b.txt")
    script(hook := roost.repo / ".git/hooks/pre-commit", "exit 1")
    assert roost.run("land", "w", "--local").status == 1
    assert (git(path, "show", ":a.txt"), git(path, "status", "--porcelain")) == (
        "staged",
        "AM a.txt\n?? b.txt",
    )
    hook.unlink()
    roost.configure("timeouts.commit_seconds = 2")
    script(hook.with_name("post-commit"), "exec tail -f /dev/null")
    assert "ran over its 2 s" in roost.run("land", "w", "--local").stderr
    assert git(path, "status", "--porcelain") == ""
    roost.ok("land", "w", "--local")


@pytest.mark.parametrize("meanwhile", ["update", "switch"])
def test_nothing_is_committed_into_a_merge_or_branch_that_began_during_the_checks(roost, meanwhile):
    gate = Gate(roost)
    with_checks(roost, f'[check.slow]\nrun = "cat {gate.path}"\n')
    git(roost.scratch, "clone", "--bare", roost.repo, origin := roost.scratch / "origin.git")
    git(roost.repo, "remote", "add", "origin", origin)
    path = worked(roost, "w", "true")
    head = commit(path, {"README.md": "ours\n"})
    write(path, {"new.txt": "new"})
    commit(roost.repo, {"README.md": "theirs\n", "theirs.txt": "theirs"})
    landing = roost.start("land", "w")
    with gate.path.open("w"):
        if meanwhile == "update":
            roost.run("update", "w")
        else:
            git(path, "switch", "--create", "other")
    assert (landing.wait(60), git(path, "rev-parse", "HEAD")) == (1, head)
    assert "agent/w" not in git(origin, "branch")


def test_a_sparse_checkout_of_a_shallow_and_partial_clone_lands_whole(roost):
    commit(roost.repo, {"api/a.txt": "a", "web/b.txt": "b"})
    with_checks(roost, '[check.whole]\nrun = "test -e web/b.txt && git log"\n')
    git(roost.repo, "config", "uploadpack.allowFilter", "true")
    slim = ("--depth=1", "--filter=blob:none", "--sparse")
    git(roost.scratch, "clone", *slim, f"file://{roost.repo}", clone := roost.scratch / "clone")
    git(clone, "sparse-checkout", "set", "api")
    path = roost.json("run", "--name", "w", "--", "touch", "api/new.txt", cwd=clone)["path"]
    roost.ok("trust", "--yes", cwd=clone)
    commit(clone, {"api/mine.txt": "mine"})
    assert roost.json("land", "w", "--local", cwd=clone)["checks"]["verdict"] == "passed"
    assert {"api/new.txt", "web/b.txt"} < set(paths_in(clone, "main"))
    roost.ok("undo", cwd=clone)
    assert git(path, "status", "--porcelain") == git(clone, "status", "--porcelain") == ""
    assert {each.name for each in clone.glob("*/*.txt")} == {"a.txt", "mine.txt"}
