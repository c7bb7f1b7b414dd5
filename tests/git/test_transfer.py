"""Clones, fetches and bundles."""

import os

import pytest

from roost.git import bundles, remote, repository
from roost.model.errors import Invalid, Refusal
from tests.support.repos import commit, empty_repo, files_in, git, git_dir, script

ACCESS = {"environment": os.environ, "ssh_key": None}


def test_a_clone_is_a_git_directory_that_follows_origin(repo, tmp_path):
    clone = str(tmp_path / "clones/one")
    git(repo, "branch", "old")
    remote.clone(str(repo), clone, **ACCESS)
    assert repository.locate(clone).git_dir == clone
    assert (repository.branches(clone), remote.default_branch(clone)) == ([], "origin/main")

    head = commit(repo)
    git(repo, "branch", "-D", "old")
    remote.fetch(clone, timeout=30, **ACCESS)
    assert [repository.resolve(clone, name) for name in ("origin/main", "origin/old")] == [head, None]


def test_a_clone_of_an_empty_repository_finds_its_first_branch_later(tmp_path):
    origin, clone = empty_repo(tmp_path / "origin"), str(tmp_path / "clone")
    remote.clone(str(origin), clone, **ACCESS)
    assert remote.default_branch(clone) is None
    commit(origin)
    remote.fetch(clone, timeout=30, **ACCESS)
    assert remote.default_branch(clone) == "origin/main"


@pytest.mark.parametrize(
    ("ssh", "words"),
    [
        ("echo 'git@host: Permission denied (publickey).' >&2; exit 255", "needs credentials"),
        ("echo 'Host key verification failed.' >&2; exit 255", "does not know the host"),
        ("exec sleep 600", "did not finish"),
    ],
)
def test_a_failed_clone_says_why_and_leaves_nothing(tmp_path, ssh, words):
    environment = {**os.environ, "GIT_SSH": str(script(tmp_path / "ssh", ssh)), "GIT_SSH_VARIANT": "simple"}
    environment.pop("GIT_SSH_COMMAND", None)
    timeout = 0.3 if "sleep" in ssh else 30
    with pytest.raises(Refusal, match=words):
        remote.clone(
            "git@host.invalid:a",
            f"{tmp_path}/clones/a",
            environment=environment,
            ssh_key=None,
            timeout=timeout,
        )
    assert os.listdir(tmp_path / "clones") == []


@pytest.mark.parametrize("depth", [[], ["--depth=1"]])
def test_commits_travel_out_and_back_as_bundles(repo, tmp_path, depth):
    head = commit(repo, {f"many/{n}": str(n) for n in range(120)})
    project, private, work = tmp_path / "project", str(tmp_path / "private"), tmp_path / "work"
    git(tmp_path, "clone", *depth, f"file://{repo}", project)
    outward = bundles.make(git_dir(project), [head])
    for _repeat in range(2):
        bundles.import_into(private, outward)
    git(private, "worktree", "add", "--detach", work, head)
    git(private, "fsck")

    made = commit(work, {"new": "work"})
    back = bundles.export_from(str(work), made)
    assert len(back) < len(outward) / 4
    assert bundles.fetch(git_dir(project), back) == [made]
    assert git(project, "show", f"{made}:new") == "work"
    assert bundles.fetch(git_dir(project), bundles.export_from(str(work), head)) == [head]


def test_a_damaged_or_incomplete_bundle_is_refused(repo, tmp_path):
    first, second = git(repo, "rev-parse", "HEAD"), commit(repo, {"a": "a"})
    whole, other = bundles.make(git_dir(repo), [second]), empty_repo(tmp_path / "other")
    for bad in (b"", bundles.make(git_dir(repo), [second], without=[first]), whole[:-30]):
        with pytest.raises(Invalid, match="can't be used"):
            bundles.fetch(git_dir(other), bad)
    bundles.fetch(git_dir(other), whole)
    assert files_in(other, second) == {"README.md": "hello", "a": "a"}
