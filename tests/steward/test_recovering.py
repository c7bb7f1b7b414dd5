"""A checkout whose folder was deleted by hand, and one whose repository has moved."""

import asyncio
import os
import shutil

import pytest

from roost.model.errors import Refusal
from tests.steward.stewards import Gate, plan_for, snapshot
from tests.support.repos import add_submodule, commit, files_on_disk, git, git_dir, make_repo, write


async def deleted_after_edits(steward, worktree):
    commit(worktree, {"committed.txt": "1", "doomed.txt": "1"})
    write(worktree, {"staged.txt": "2"})
    git(worktree, "add", "staged.txt")
    write(worktree, {"README.md": "edited", "new/file.txt": "3", "doomed.txt": None})
    files, last = files_on_disk(worktree), await snapshot(steward, worktree)
    shutil.rmtree(worktree)
    return files, last


async def test_it_comes_back_with_its_index_and_a_repeat_changes_nothing(steward, plan, worktree):
    files, last = await deleted_after_edits(steward, worktree)
    for _ in range(2):
        assert await steward.bring_back(plan, last, os.environ)
        assert files_on_disk(worktree) == files
    assert git(worktree, "diff", "--cached", "--name-only") == "staged.txt"
    assert os.listdir(os.path.dirname(worktree)) == ["fix"]


async def test_it_comes_back_on_its_branch_though_git_has_forgotten_both(steward, repo, plan, worktree):
    files, last = await deleted_after_edits(steward, worktree)
    git(repo, "worktree", "prune")
    git(repo, "branch", "-D", plan.branch)
    assert await steward.bring_back(plan_for(repo, worktree, start=last.head), last, os.environ)
    assert files_on_disk(worktree) == files
    assert git(repo, "worktree", "list", "--porcelain").split("\n\n")[1].splitlines() == [
        *(f"worktree {worktree}", f"HEAD {last.head}", f"branch refs/heads/{plan.branch}")
    ]


async def test_a_branch_that_is_elsewhere_is_refused_and_its_new_commits_stand(steward, repo, plan, worktree):
    _, last = await deleted_after_edits(steward, worktree)
    git(repo, "worktree", "prune")
    git(repo, "switch", "--quiet", plan.branch)
    commit(repo, {"later.txt": "4"})
    with pytest.raises(Refusal, match="is now checked out in"):
        await steward.bring_back(plan, last, os.environ)
    git(repo, "switch", "--quiet", "main")
    assert not await steward.bring_back(plan, last, os.environ)
    assert (git(worktree, "status", "--short"), files_on_disk(worktree)["later.txt"]) == ("", b"4")


@pytest.mark.full
@pytest.mark.parametrize("is_pruned", [False, True])
async def test_one_that_is_cut_off_leaves_no_half(start_steward, steward, repo, plan, worktree, is_pruned):
    commit(worktree, {".gitattributes": "README.md filter=slow"})
    files, last = await deleted_after_edits(steward, worktree)
    if is_pruned:
        git(repo, "worktree", "prune")
    git(repo, "config", "filter.slow.smudge", f"{(gate := Gate(repo.parent)).command}; cat")
    first = asyncio.create_task(steward.bring_back(plan, last, os.environ))
    await gate.reached()
    first.cancel()
    await steward.close()
    assert "fix" not in os.listdir(os.path.dirname(worktree))
    assert await start_steward().bring_back(plan, last, os.environ)
    assert files_on_disk(worktree) == files


@pytest.fixture
async def with_a_submodule(steward, repo, tmp_path):
    """Its plan, and a commit that only the worktree's own copy of the submodule has."""
    add_submodule(repo, make_repo(tmp_path / "library"), "lib")
    await steward.create(plan := plan_for(repo, tmp_path / "home/fix"), os.environ)
    return plan, commit(f"{plan.path}/lib", {"unpushed.txt": "5"})


@pytest.mark.full
async def test_a_submodules_own_commits_come_back(steward, with_a_submodule):
    plan, unpushed = with_a_submodule
    last = await snapshot(steward, plan.path)
    shutil.rmtree(plan.path)
    await steward.bring_back(plan, last, os.environ)
    assert git(f"{plan.path}/lib", "rev-parse", "HEAD") == unpushed


@pytest.mark.full
@pytest.mark.parametrize("is_in_the_trash", [False, True])
async def test_it_follows_its_repository_with_its_submodule(
    steward, repo, tmp_path, with_a_submodule, is_in_the_trash
):
    (plan, unpushed), trash, moved = with_a_submodule, f"{tmp_path}/trash", tmp_path / "deeper/moved"
    before = git(plan.path, "status", "--short")
    if is_in_the_trash:
        await steward.trash(plan.path, trash, key="k", delete_branch=plan.branch)
    os.renames(repo, moved)
    for _ in range(2):
        if is_in_the_trash:
            await steward.follow_from_trash(trash, git_dir(repo), git_dir(moved))
        else:
            await steward.follow_repository(plan.path, git_dir(repo), git_dir(moved))
    await steward.untrash(plan.path, trash)
    assert git(plan.path, "status", "--short") == before
    assert git(f"{plan.path}/lib", "rev-parse", "HEAD", "--show-toplevel").split("\n") == [
        *(unpushed, f"{plan.path}/lib")
    ]
