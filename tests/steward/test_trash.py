import os
import shutil
from dataclasses import replace

import pytest

from roost.git import trash
from roost.model.errors import Refusal
from tests.steward.stewards import plan_for, state_of
from tests.support.repos import add_origin, add_submodule, commit, files_on_disk, git, make_repo, write


@pytest.fixture
def can(tmp_path):
    return str(tmp_path / "trash" / "k-1")


async def throw_away(steward, path, can, **options):
    await steward.trash(path, can, key="k-1", **{"delete_branch": "agent/fix", **options})


def work_in(path):
    asked = ("status --short --branch", "diff --cached", "diff", "reflog", "ls-files --stage")
    return files_on_disk(path), [git(path, *question.split()) for question in asked]


async def test_everything_comes_back_even_after_garbage_collection(steward, repo, plan, can, tmp_path):
    add_origin(repo, tmp_path / "origin")
    path = plan.path
    await steward.create(replace(plan, track="origin/main"), os.environ)
    commit(path, {"dropped": "only in the reflog"})
    git(path, "reset", "--hard", "HEAD~")
    commit(path, {".gitignore": ".env\n"})
    write(path, {"staged": "only in the index"})
    git(path, "add", "staged")
    write(path, {"staged": "edited", "untracked": "u", ".env": "ignored"})
    work, state = work_in(path), state_of(repo)

    for _repeat in range(2):
        await throw_away(steward, path, can)
    assert not await steward.is_folder(path)
    assert git(repo, "branch", "--list", "agent/*") == ""
    assert len(git(repo, "worktree", "list").splitlines()) == 1
    git(repo, "worktree", "prune")
    git(repo, "gc", "--prune=now")

    for _repeat in range(2):
        await steward.untrash(path, can)
    assert (work_in(path), state_of(repo)) == (work, state)
    git(path, "fsck")
    assert not await steward.is_folder(can)


async def test_a_merge_in_conflict_on_a_detached_head_comes_back(steward, repo, worktree, can):
    git(worktree, "checkout", "--detach")
    theirs = commit(worktree, {"README.md": "theirs\n"})
    git(worktree, "checkout", "HEAD~")
    commit(worktree, {"README.md": "ours\n"})
    git(worktree, "merge", theirs, check=False)
    work = work_in(worktree)
    await throw_away(steward, worktree, can)
    git(repo, "gc", "--prune=now")
    await steward.untrash(worktree, can)
    assert work_in(worktree) == work
    assert "UU README.md" in git(worktree, "status", "--short")


async def test_submodules_and_nested_repositories_come_back_after_the_name_was_reused(
    steward, repo, can, tmp_path
):
    add_submodule(repo, make_repo(tmp_path / "library"), "lib")
    plan = plan_for(repo, tmp_path / "one/fix")
    await steward.create(plan, os.environ)
    in_submodule = commit(tmp_path / "one/fix/lib", {"work": "unpushed"})
    make_repo(tmp_path / "one/fix/nested")
    work = work_in(plan.path)
    await throw_away(steward, plan.path, can)
    await steward.create(plan_for(repo, tmp_path / "two/fix", branch="agent/other"), os.environ)

    await steward.untrash(plan.path, can)
    assert work_in(plan.path) == work
    assert git(tmp_path / "one/fix/lib", "rev-parse", "HEAD") == in_submodule
    assert git(tmp_path / "two/fix", "status", "--short", "--branch") == "## agent/other"


async def test_emptying_it_leaves_nothing_even_of_read_only_folders(unprivileged_steward, repo, plan, can):
    steward, before = unprivileged_steward, state_of(repo)
    await steward.create(plan, os.environ)
    write(plan.path, {"modules/a/b": ""})
    os.chmod(f"{plan.path}/modules/a", 0o500)
    await throw_away(steward, plan.path, can)
    assert "refs/roost/trash/k-1" in git(repo, "for-each-ref")
    for _repeat in range(2):
        await steward.empty_trash(can)
    assert state_of(repo) == before
    assert not await steward.is_folder(can)
    assert list((repo / ".git/roost/trash").iterdir()) == []


async def test_a_branch_stays_if_it_is_the_users_or_in_use(steward, repo, worktree, can):
    await throw_away(steward, worktree, can, delete_branch=None)
    assert git(repo, "branch", "--list", "agent/*")
    await steward.untrash(worktree, can)

    git(worktree, "checkout", "--detach")
    git(repo, "checkout", "agent/fix")
    await throw_away(steward, worktree, can)
    assert git(repo, "rev-parse", "--verify", "agent/fix")


async def test_coming_back_is_refused_while_its_place_or_branch_is_taken(steward, repo, worktree, can):
    work = work_in(worktree)
    await throw_away(steward, worktree, can)
    write(worktree, {"other": ""})
    with pytest.raises(Refusal, match="in the way"):
        await steward.untrash(worktree, can)
    shutil.rmtree(worktree)

    git(repo, "checkout", "-b", "agent/fix")
    commit(repo)
    with pytest.raises(Refusal, match="now checked out"):
        await steward.untrash(worktree, can)
    git(repo, "checkout", "main")
    with pytest.raises(Refusal, match="has moved"):
        await steward.untrash(worktree, can)

    git(repo, "branch", "-m", "agent/fix", "aside")
    await steward.untrash(worktree, can)
    assert work_in(worktree) == work


async def test_a_folder_deleted_by_hand_is_cleared_out_of_git(steward, repo, plan, worktree, can):
    tip = commit(worktree, {"work": ""})
    shutil.rmtree(worktree)
    await throw_away(steward, worktree, can, repository=plan.repository)
    assert len(git(repo, "worktree", "list").splitlines()) == 1
    assert git(repo, "branch", "--list", "agent/*") == ""
    await steward.untrash(worktree, can)
    assert git(repo, "rev-parse", "agent/fix") == tip


@pytest.mark.parametrize("damage", ["index", "repository"])
async def test_a_checkout_that_git_cannot_read_is_kept_all_the_same(steward, repo, worktree, can, damage):
    if damage == "index":
        write(repo, {".git/worktrees/fix/index": "garbage" * 9})
    else:
        shutil.rmtree(repo)
    await throw_away(steward, worktree, can)
    assert not await steward.is_folder(worktree)
    await steward.untrash(worktree, can)
    assert files_on_disk(worktree) == {"README.md": b"hello\n"}


class Crash(BaseException):
    pass


@pytest.mark.parametrize("renames", [1, 2])
def test_a_crash_after_any_move_can_be_finished_or_reversed(repo, worktree, can, monkeypatch, renames):
    write(worktree, {"staged": ""})
    git(worktree, "add", "staged")
    work, state = work_in(worktree), state_of(repo)

    def put():
        trash.put(worktree, can, "k-1", "agent/fix", None)

    def take_back():
        trash.take_back(worktree, can)

    def crash_in(effect):
        done, rename = [], os.rename

        def counted(*paths):
            done.append(rename(*paths))
            if len(done) == renames:
                raise Crash

        with monkeypatch.context() as patch:
            patch.setattr(os, "rename", counted)
            with pytest.raises(Crash):
                effect()

    crash_in(put)
    take_back()
    assert (work_in(worktree), state_of(repo)) == (work, state)
    crash_in(put)
    put()
    assert git(repo, "branch", "--list", "agent/*") == ""
    crash_in(take_back)
    take_back()
    assert (work_in(worktree), state_of(repo)) == (work, state)


def test_a_crash_beside_the_receipt_leaves_nothing_in_the_trash(worktree, can, monkeypatch):
    def crash(*_, **__):
        raise Crash

    work = work_in(worktree)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", crash)  # as the receipt is written
        with pytest.raises(Crash):
            trash.put(worktree, can, "k-1", "agent/fix", None)
    trash.take_back(worktree, can)
    assert (work_in(worktree), os.path.exists(can)) == (work, False)

    os.mkdir(can)  # as if that had been cut off once the receipt was deleted
    trash.take_back(worktree, can)
    assert (work_in(worktree), os.path.exists(can)) == (work, False)
