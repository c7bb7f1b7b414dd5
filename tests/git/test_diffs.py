import os

import pytest

from roost.git import diffs, snapshots
from roost.model.changes import FileChange
from tests.support.repos import add_origin, commit, files_on_disk, git, git_dir, write


@pytest.fixture
def start(repo):
    return commit(repo, {"moved": "line\n" * 20, "gone": "x\n"})


@pytest.fixture
def work(repo, start, tmp_path):
    git(repo, "worktree", "add", "-b", "fix", tmp_path / "fix")
    return tmp_path / "fix"


def snapshot(path):
    return snapshots.take(str(path), 2**20, 100)


def test_a_change_is_listed_and_applies_whatever_the_users_settings(repo, start, work):
    (work / "moved").rename(work / "-new name")
    write(work, {"README.md": "hello\n\nmore\n", "gone": None, os.fsdecode(b"\xff.bin"): b"\0\1"})
    for setting in ("diff.noprefix true", "diff.external false", "color.diff always", "diff.renames false"):
        git(repo, "config", *setting.split())
    tree = snapshot(work).tree
    assert diffs.changed_files(git_dir(repo), start, tree) == [
        FileChange("-new name", "renamed", 0, 0, "moved"),
        FileChange("README.md", "modified", 2, 0),
        FileChange("gone", "deleted", 0, 1),
        FileChange("\\xff.bin", "added", None, None),
    ]
    git(repo, "apply", stdin=diffs.patch(git_dir(repo), start, tree))
    assert files_on_disk(repo) == files_on_disk(work)


def test_a_change_starts_where_it_last_met_its_base(repo, start, work):
    head, later = commit(work, {"mine": ""}), commit(repo, {"theirs": ""})
    assert diffs.fork_point(git_dir(repo), head, "main", start) == start
    git(work, "merge", "main")
    head = git(work, "rev-parse", "HEAD")
    assert diffs.fork_point(git_dir(repo), head, "main", start) == later
    assert diffs.fork_point(git_dir(repo), head, "deleted", start) == start
    assert git(repo, "ls-tree", diffs.fork_point(git_dir(repo), None, None, None)) == ""


def test_work_is_unsaved_until_it_is_pushed(repo, start, work, tmp_path):
    add_origin(repo, tmp_path / "origin")
    assert diffs.unsaved(git_dir(repo), snapshot(work), "main", start) == []
    commit(work, {"a": "1\n2\n"})
    assert diffs.unsaved(git_dir(repo), snapshot(work), "main", start) == [FileChange("a", "added", 2, 0)]
    git(work, "push", "origin", "fix")
    write(work, {"b": "1\n"})
    assert diffs.unsaved(git_dir(repo), snapshot(work), "main", start) == [FileChange("b", "added", 1, 0)]


def test_squashed_work_is_saved_even_if_the_base_has_edited_it_since(repo, start, work):
    commit(work, {"a": "1\n"})
    git(repo, "merge", "--squash", "fix")
    commit(repo, message="Squash")
    commit(repo, {"a": "rewritten\n"})
    assert diffs.unsaved(git_dir(repo), snapshot(work), "main", start) == []
