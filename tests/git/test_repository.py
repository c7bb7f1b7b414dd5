import os
import shutil

import pytest

from roost.git import program, refs, repository
from roost.model.checkouts import CarriedFile
from roost.model.errors import Invalid, NotFound, Refusal
from tests.support.repos import add_origin, add_submodule, commit, empty_repo, git, git_dir, script, write


def test_a_subfolder_and_a_linked_worktree_lead_to_the_same_repository(repo, tmp_path):
    head = commit(repo, {"a b/c/file": ""})
    git(repo, "worktree", "add", "--detach", tmp_path / "linked")
    below, linked = repository.locate(repo / "a b/c"), repository.locate(tmp_path / "linked/a b")
    assert below == repository.Location(str(repo), git_dir(repo), str(repo), "a b/c", "main", head, None)
    assert linked == repository.Location(
        f"{tmp_path}/linked", git_dir(repo), str(repo), "a b", None, head, None
    )
    assert repository.checkouts(git_dir(repo)) == {str(repo): "main", linked.top: None}


def test_plain_empty_bare_and_submodule_folders(repo, tmp_path):
    assert repository.locate(tmp_path) is None
    assert repository.locate(empty_repo(tmp_path / "empty")).head is None
    assert repository.locate(add_origin(repo, tmp_path / "origin")).main_checkout is None
    add_submodule(repo, tmp_path / "origin", "lib")
    inner = repository.locate(repo / "lib")
    assert inner.top == inner.main_checkout == f"{repo}/lib"
    assert list(repository.checkouts(inner.git_dir)) == [inner.top]


def test_a_checkout_whose_repository_has_gone_is_refused(repo, tmp_path):
    git(repo, "worktree", "add", tmp_path / "linked")
    shutil.rmtree(repo)
    with pytest.raises(Refusal, match="has moved or is gone"):
        repository.locate(tmp_path / "linked")


def test_names_resolve_to_commits_and_never_to_options(repo):
    first = git(repo, "rev-parse", "HEAD")
    git(repo, "tag", "main")
    second = commit(repo)
    expected = {"main": second, "HEAD~": first, ":/Start": first}
    expected |= dict.fromkeys(["--all", "^HEAD", "absent", "main@{upstream}", "a\0b", "", "HEAD:README.md"])
    assert {name: repository.resolve(git_dir(repo), name) for name in expected} == expected


def test_a_branch_that_only_a_remote_has(repo, tmp_path):
    add_origin(repo, tmp_path / "origin")
    git(repo, "push", "origin", "HEAD:refs/heads/theirs")
    found = [repository.remote_branch(git_dir(repo), name) for name in ("theirs", "main", "absent")]
    assert found == ["origin/theirs", None, None]
    assert repository.branches(git_dir(repo)) == ["main"]


def test_asking_for_uncommitted_work_does_not_rewrite_the_index(repo):
    git(repo, "config", "status.showUntrackedFiles", "no")
    os.utime(repo / "README.md", (1e9, 1e9))
    index = (repo / ".git/index").read_bytes()
    assert not repository.has_uncommitted(str(repo))
    write(repo, {"new": ""})
    assert repository.has_uncommitted(str(repo))
    assert (repo / ".git/index").read_bytes() == index


def test_untracked_set_up_files_are_found_ignored_or_not(repo):
    commit(repo, {".gitignore": "*.local.*\nnode_modules/\n", ".claude/tracked": ""})
    wanted = [".claude/settings.local.json", "CLAUDE.local.md", "sub/CLAUDE.local.md"]
    write(repo, dict.fromkeys([*wanted, "node_modules/a/CLAUDE.local.md", "other"], "text"))
    (repo / ".claude/link").symlink_to("../README.md")
    found = repository.untracked_matching(str(repo), [".claude/**", "**/CLAUDE.local.md"])
    assert found == [
        CarriedFile(".claude/link", link="../README.md"),
        *(CarriedFile(p, b"text") for p in wanted),
    ]


@pytest.mark.parametrize("prefix", ["refs/roost/checkpoints/1/", "checkpoints/1"])
def test_unpinning_takes_only_the_refs_below_a_prefix(repo, prefix):
    head = git(repo, "rev-parse", "HEAD")
    for ref in ("checkpoints/1/c1", "checkpoints/1/c2", "checkpoints/10/c1"):
        refs.pin(git_dir(repo), ref, head)
    refs.unpin(git_dir(repo), prefix)
    assert refs.pinned(git_dir(repo), "checkpoints") == {"refs/roost/checkpoints/10/c1": head}


@pytest.mark.parametrize("prefix", ["refs/heads/", "refs/roost/", ""])
def test_refs_that_are_not_roosts_are_out_of_reach(repo, prefix):
    with pytest.raises(Invalid):
        refs.unpin(git_dir(repo), prefix)


def test_a_missing_or_old_git_is_named(tmp_path, monkeypatch):
    program.require_version()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NotFound, match="git is not installed"):
        program.require_version()
    script(tmp_path / "git", "echo 'git version 2.37.1 (Apple Git-137.1)'")
    with pytest.raises(Refusal, match=r"git 2\.37\.1 is too old"):
        program.require_version()
