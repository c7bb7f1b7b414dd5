import asyncio
import errno
import os
import shutil
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from roost.git import checkouts, remote, repository
from roost.model.checkouts import CarriedFile
from roost.model.errors import Invalid, NotFound, Refusal
from tests.steward.stewards import Gate, plan_for, snapshot, state_of
from tests.support.repos import (
    add_origin,
    add_submodule,
    commit,
    files_in,
    files_on_disk,
    git,
    make_repo,
    paths_in,
    write,
)


def add_filter(repo, **commands):
    commit(repo, {".gitattributes": "*.bin filter=lfs\n", "model.bin": "pointer\n"})
    for name, command in {"required": "true", "clean": "cat", **commands}.items():
        git(repo, "config", f"filter.lfs.{name}", command)


async def test_a_worktree_is_made_once_and_taken_back_without_a_trace(steward, repo, plan):
    before = state_of(repo)
    await steward.create(plan, os.environ)
    assert git(plan.path, "status", "--short", "--branch") == "## agent/fix"
    assert "locked" not in git(repo, "worktree", "list")

    write(plan.path, {"new": "work"})
    await steward.create(plan, os.environ)
    assert files_on_disk(plan.path) == {"README.md": b"hello\n", "new": b"work"}

    await steward.discard(plan)
    await steward.discard(plan)
    assert state_of(repo) == before
    assert files_on_disk(Path(plan.path).parent) == {}


async def test_several_are_made_at_once(steward, repo, tmp_path):
    add_origin(repo, tmp_path / "origin")
    plans = [
        plan_for(repo, tmp_path / f"{n}/同", branch=f"agent/修复-{n}", track="origin/main") for n in range(4)
    ]
    await asyncio.gather(*(steward.create(plan, os.environ) for plan in plans))
    assert [git(plan.path, "branch", "--show-current") for plan in plans] == [plan.branch for plan in plans]


async def test_a_remote_base_is_tracked_only_if_the_plan_says_so(steward, repo, plan, tmp_path):
    add_origin(repo, tmp_path / "origin")
    git(repo, "config", "branch.autoSetupMerge", "always")
    before = state_of(repo)
    await steward.create(plan, os.environ)
    assert git(repo, "config", "--get-regexp", "branch.agent", check=False) == ""
    await steward.discard(plan)

    await steward.create(replace(plan, track="origin/main"), os.environ)
    assert git(plan.path, "rev-parse", "--abbrev-ref", "@{upstream}") == "origin/main"
    await steward.discard(plan)
    assert state_of(repo) == before


async def test_a_branch_that_existed_is_checked_out_and_never_deleted(steward, repo, plan):
    git(repo, "branch", "agent/fix")
    git(repo, "tag", "agent/fix", commit(repo, {"later": ""}))
    before = state_of(repo)
    with pytest.raises(Refusal, match="already a branch agent/fix"):
        await steward.create(plan, os.environ)
    await steward.discard(plan)

    existing = replace(plan, new_branch=False)
    await steward.create(existing, os.environ)
    assert git(plan.path, "symbolic-ref", "HEAD") == "refs/heads/agent/fix"
    assert list(files_on_disk(plan.path)) == ["README.md"]
    await steward.discard(existing)
    assert state_of(repo) == before


@pytest.mark.parametrize(
    ("changes", "kind", "words"),
    [
        ({"branch": "--force"}, Invalid, "does not allow"),
        ({"branch": "main/below"}, Refusal, "refs/heads/main"),
        ({"branch": "main", "new_branch": False}, Refusal, "is checked out in"),
        ({"branch": "absent", "new_branch": False}, NotFound, "no branch absent"),
        ({"start": "1" * 40}, NotFound, "no commit"),
        ({"track": "origin/absent"}, Refusal, "origin/absent"),
        ({"repository": "/no/such/repository"}, NotFound, "no longer exists"),
    ],
)
async def test_a_bad_plan_is_refused_and_leaves_nothing(steward, repo, plan, changes, kind, words):
    before = state_of(repo)
    with pytest.raises(kind, match=words):
        await steward.create(replace(plan, **changes), os.environ)
    assert state_of(repo) == before
    assert not await steward.is_folder(plan.path)


async def test_a_folder_in_the_way_is_left_alone(steward, plan):
    write(plan.path, {"mine": "precious"})
    with pytest.raises(Refusal, match="in the way"):
        await steward.create(plan, os.environ)
    await steward.discard(plan)
    assert files_on_disk(plan.path) == {"mine": b"precious"}


async def test_another_worktree_in_the_way_is_left_alone(steward, repo, plan):
    git(repo, "worktree", "add", "-b", "theirs", plan.path)
    with pytest.raises(Refusal, match="in the way"):
        await steward.create(plan, os.environ)
    await steward.discard(plan)
    assert git(plan.path, "status", "--short", "--branch") == "## theirs"


async def test_the_path_of_a_worktree_deleted_by_hand_can_be_used_again(steward, plan, worktree):
    shutil.rmtree(worktree)
    await steward.create(replace(plan, branch="agent/again"), os.environ)
    assert git(worktree, "status", "--short", "--branch") == "## agent/again"


@pytest.mark.parametrize(
    ("commands", "words"),
    [
        ({"smudge": "false"}, "filter lfs failed on model.bin"),
        ({"process": "absent-lfs filter"}, "absent-lfs"),
    ],
)
async def test_a_failing_filter_is_named_and_nothing_remains(steward, repo, tmp_path, commands, words):
    add_filter(repo, **commands)
    before, plan = state_of(repo), plan_for(repo, tmp_path / "fix")
    with pytest.raises(Refusal, match=words):
        await steward.create(plan, os.environ)
    assert state_of(repo) == before
    assert not await steward.is_folder(plan.path)


async def test_filters_get_the_users_environment_but_git_is_not_misled_by_it(steward, repo, tmp_path):
    add_filter(repo, smudge="echo $TOKEN")
    plan = plan_for(repo, tmp_path / "fix")
    misleading = {"GIT_DIR": "/nowhere", "GIT_INDEX_FILE": str(tmp_path / "index")}
    await steward.create(plan, {**os.environ, **misleading, "TOKEN": "theirs"})
    assert files_on_disk(plan.path)["model.bin"] == b"theirs\n"
    assert "model.bin" in git(plan.path, "ls-files")


async def test_a_steward_killed_in_the_middle_is_replaced_and_the_worktree_finished(steward, repo, tmp_path):
    gate = Gate(tmp_path)
    add_filter(repo, smudge=f"{gate.command}; cat")
    plan = plan_for(repo, tmp_path / "fix")
    creating = asyncio.create_task(steward.create(plan, os.environ))
    await gate.reached()
    os.kill(steward.pid, signal.SIGKILL)
    await creating
    assert git(plan.path, "status", "--short", "--branch") == "## agent/fix"
    assert len(repository.checkouts(plan.repository)) == 2


async def test_a_worktree_cut_off_by_the_servers_end_is_taken_back_by_the_next(start_steward, repo, tmp_path):
    gate, first = Gate(tmp_path), start_steward()
    add_filter(repo, smudge=f"{gate.command}; cat")
    before, plan = state_of(repo), plan_for(repo, tmp_path / "fix")
    creating = asyncio.create_task(first.create(plan, os.environ))
    await gate.reached()
    await first.close()
    with pytest.raises(Refusal, match="shut down"):
        await creating
    await start_steward().discard(plan)
    assert state_of(repo) == before
    assert not (tmp_path / "fix").exists()


def test_taking_one_back_writes_nothing_and_can_be_cut_off(repo, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, plan = state_of(repo), plan_for(repo, tmp_path / "worktrees/fix")
    checkouts.create(plan, os.environ)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        patch.setattr(checkouts, "unregister", fail)
        with pytest.raises(OSError, match="No space"):
            checkouts.discard(plan)
    checkouts.discard(plan)
    assert (state_of(repo), os.listdir(tmp_path / "worktrees")) == (before, [])


async def test_submodules_come_from_the_users_own_copies(steward, repo, tmp_path):
    library = make_repo(tmp_path / "library")
    add_submodule(library, make_repo(tmp_path / "inner", {"deep": "inner\n"}), "inner")
    add_submodule(repo, library, "vendor/a=b lib")
    add_submodule(repo, tmp_path / "inner", "unused")
    git(repo, "submodule", "deinit", "unused")
    commit(repo / "vendor/a=b lib", {"unpushed": "only here\n"})
    commit(repo)
    shutil.rmtree(library)
    before, plan = state_of(repo), plan_for(repo, tmp_path / "fix")

    await steward.create(plan, os.environ)
    assert files_on_disk(plan.path) == files_on_disk(repo)
    assert "vendor/a=b lib/inner/deep" in files_on_disk(plan.path)
    assert git(plan.path, "submodule", "status", "--recursive").count("\n-") == 0
    assert git(tmp_path / "fix/vendor/a=b lib", "remote", "get-url", "origin") == str(library)
    assert git(plan.path, "status", "--short") == ""
    await steward.discard(plan)
    assert state_of(repo) == before


async def test_a_clone_of_roosts_own_gets_its_submodules_from_their_origin(steward, repo, plan, tmp_path):
    start = add_submodule(repo, make_repo(tmp_path / "library"), "lib")
    clone = str(tmp_path / "clone")
    remote.clone(str(repo), clone, environment=os.environ, ssh_key=None)
    plan = replace(plan, repository=clone, start=start)
    await steward.create(plan, {**os.environ, "GIT_ALLOW_PROTOCOL": "file"})
    assert "lib/README.md" in files_on_disk(plan.path)


@pytest.mark.parametrize("mode", [["--cone"], ["--cone", "--sparse-index"], ["--no-cone"]])
async def test_a_sparse_checkout_is_inherited_and_checkpointed_whole(steward, repo, tmp_path, mode):
    commit(repo, {"in/a": "a", "out/b": "b"})
    git(repo, "sparse-checkout", "set", *mode, "in")
    plan = plan_for(repo, tmp_path / "fix", sparse=repository.sparse_patterns(str(repo)))
    await steward.create(plan, os.environ)
    assert files_on_disk(plan.path) == files_on_disk(repo)
    assert "out/b" not in files_on_disk(plan.path)

    write(plan.path, {"in/a": "edited", "elsewhere/c": "c"})
    taken = await snapshot(steward, plan.path)
    assert files_in(repo, taken.tree) == {
        "README.md": "hello",
        "in/a": "edited",
        "out/b": "b",
        "elsewhere/c": "c",
    }


async def test_sparseness_is_the_plans_and_not_the_main_checkouts(steward, repo, tmp_path):
    commit(repo, {"in/a": "a", "out/b": "b"})
    git(repo, "worktree", "add", tmp_path / "linked")
    git(tmp_path / "linked", "sparse-checkout", "set", "in")
    sparse = repository.sparse_patterns(str(tmp_path / "linked"))
    await steward.create(plan_for(repo, tmp_path / "part", sparse=sparse), os.environ)
    assert set(files_on_disk(tmp_path / "part")) == {"README.md", "in/a"}

    git(repo, "sparse-checkout", "set", "out")
    await steward.create(plan_for(repo, tmp_path / "whole", branch="whole"), os.environ)
    assert set(files_on_disk(tmp_path / "whole")) == {"README.md", "in/a", "out/b"}


async def test_carried_files_follow_the_users_until_edited_and_are_no_part_of_the_change(
    steward, repo, worktree
):
    def files(text):
        return [CarriedFile(path, text) for path in ("CLAUDE.local.md", ".claude/notes", "README.md")]

    await steward.carry(worktree, files(b"one"))
    assert paths_in(repo, (await snapshot(steward, worktree)).tree) == ["README.md"]

    write(worktree, {".claude/notes": "the agent's"})
    await steward.carry(worktree, files(b"two"))
    expected = {"CLAUDE.local.md": b"two", ".claude/notes": b"the agent's", "README.md": b"hello\n"}
    assert files_on_disk(worktree) == expected
    assert paths_in(repo, (await snapshot(steward, worktree)).tree) == [".claude/notes", "README.md"]


async def test_carrying_keeps_modes_and_links_and_stays_inside(steward, worktree, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    link = CarriedFile("skills", link=str(outside))
    await steward.carry(
        worktree, [CarriedFile("hook", b"\xff", executable=True), link, CarriedFile("skills/x")]
    )
    assert os.access(f"{worktree}/hook", os.X_OK)
    assert os.readlink(f"{worktree}/skills") == str(outside)
    assert list(outside.iterdir()) == []
    with pytest.raises(Invalid):
        await steward.carry(worktree, [CarriedFile("../beside")])
