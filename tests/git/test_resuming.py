"""A new checkout goes on from another's snapshot."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from roost.git import borrowing, checkouts, loans, resuming, snapshots
from roost.model.checkouts import CheckoutPlan
from roost.model.errors import Refusal
from roost.places.kubernetes.lending import WITHOUT_LFS
from tests.support.repos import NO_CONFIG, add_submodule, commit, git, git_dir, make_repo, write

LIMITS = (2**20, 100)


def test_a_merge_that_was_under_way_ends_with_all_that_it_brings(tmp_path):
    old = make_repo(tmp_path / "old", {"both.txt": "base\n"})
    git(old, "switch", "-c", "theirs")
    commit(old, {"brought.txt": "theirs\n"})
    git(old, "switch", "main")
    commit(old, {"both.txt": "ours\n"})
    git(old, "merge", "--no-commit", "theirs")
    write(old, {"both.txt": "by hand\n"})
    snapshot = snapshots.take(str(old), *LIMITS)
    git(tmp_path, "clone", str(old), str(new := tmp_path / "new"))

    for _ in range(2):
        resuming.go_on_from(str(new), snapshot)
    assert snapshots.take(str(new), *LIMITS).merging == git(old, "rev-parse", "theirs")
    assert git(new, "write-tree") == snapshot.tree
    assert git(new, "diff") == ""


def borrowed(project, folder, start, settings=()):
    """The plan of a checkout, in a repository that borrows from the project's."""
    lent = [
        replace(each, settings=each.settings | dict(settings)) for each in loans.describe(git_dir(project))
    ]
    borrowing.borrow(str(folder / "git"), lent, [start])
    return CheckoutPlan(str(folder / "w"), str(folder / "git"), "work", start, True)


def checked_out(plan, environment=NO_CONFIG):
    checkouts.create(plan, {"PATH": os.environ["PATH"], **environment})
    return Path(plan.path)


def test_commits_that_came_from_an_earlier_workspace_count_once_their_branch_is_left(tmp_path):
    project = make_repo(tmp_path / "project")
    start, tip = git(project, "rev-parse", "HEAD"), commit(project, {"work.txt": "work"})
    git(project, "reset", "--hard", start)
    folder = checked_out(borrowed(project, tmp_path, tip))
    assert resuming.left_behind(str(folder), [start]) == []
    git(folder, "switch", "-c", "idea", start)
    assert resuming.left_behind(str(folder), [start]) == ["the branch work"]


def test_a_commit_in_a_submodule_is_named_and_its_loss_does_not_bar_the_next_checkout(tmp_path):
    project, library = make_repo(tmp_path / "project"), make_repo(tmp_path / "library")
    first = git(library, "rev-parse", "HEAD")
    add_submodule(project, library, "library")
    git(project / "library", "switch", "--detach")
    commit(project / "library", {"unpushed.txt": "the user's"})
    start = commit(project)
    folder = checked_out(borrowed(project, tmp_path / "1", start))
    assert resuming.left_behind(str(folder), [start]) == []

    git(folder / "library", "checkout", first)
    snapshot = snapshots.take(str(folder), *LIMITS)
    git(project, "fetch", folder, snapshot.commit)
    second = checked_out(borrowed(project, tmp_path / "2", start))
    resuming.go_on_from(str(second), snapshot)
    assert snapshots.take(str(second), *LIMITS).tree == snapshot.tree

    write(folder / "library", {"README.md": "the agent's"})
    git(folder / "library", "stash")
    assert resuming.left_behind(str(folder), [start]) == ["commits in the submodule library"]
    git(folder / "library", "stash", "pop")
    commit(folder / "library")
    assert resuming.left_behind(str(folder), [start]) == ["commits in the submodule library"]

    git(project, "fetch", "--no-recurse-submodules", folder, tip := commit(folder))
    plan = borrowed(project, tmp_path / "3", tip)
    with pytest.raises(Refusal):
        checked_out(plan)
    third = checked_out(replace(plan, goes_on=True))
    assert (git(third, "status", "--short"), list((third / "library").iterdir())) == ("", [])


def test_in_a_pod_no_filter_of_git_lfs_takes_a_files_content_out_of_a_snapshot(tmp_path, monkeypatch):
    project = make_repo(tmp_path / "project", {".gitattributes": "*.bin filter=lfs\n", "old.bin": "pointer"})
    plan = borrowed(project, tmp_path, git(project, "rev-parse", "HEAD"), WITHOUT_LFS)
    write(tmp_path, {"image": '[filter "lfs"]\nprocess = false\nclean = false\nrequired = true\n'})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "image"))
    folder = checked_out(plan, os.environ)
    write(folder, {"new.bin": "content"})
    assert git(folder, "show", f"{snapshots.take(str(folder), *LIMITS).tree}:new.bin") == "content"
