import asyncio
import os
import shutil
import time
from pathlib import Path

import pytest

from roost.model.errors import NotFound, Refusal
from tests.steward.stewards import LIMITS, ODD_NAMES, Gate, left_out, plan_for, restore, snapshot
from tests.support.repos import (
    add_submodule,
    commit,
    empty_repo,
    files_in,
    files_on_disk,
    git,
    make_repo,
    paths_in,
    script,
    write,
)


async def files_now(steward, path, **limits):
    return files_in(path, (await snapshot(steward, path, **limits)).tree)


async def test_it_holds_the_files_and_leaves_branch_index_stash_and_files_alone(steward, repo):
    head = commit(repo, {".gitignore": "*.log\n", "gone": "x", "staged": "old"})
    write(repo, {"README.md": "stashed"})
    git(repo, "stash")
    write(repo, {"staged": "staged"})
    git(repo, "add", "staged")
    write(repo, {"staged": "edited", "gone": None, "new/file": "new", "debug.log": "noise"})

    def users():
        refs = git(repo, "for-each-ref"), git(repo, "stash", "list"), git(repo, "reflog")
        return refs, (repo / ".git/index").read_bytes(), files_on_disk(repo)

    before = users()
    taken = await snapshot(steward, repo)
    assert users() == before
    expected = {".gitignore": "*.log", "README.md": "hello", "new/file": "new", "staged": "edited"}
    assert files_in(repo, taken.commit) == expected
    assert (taken.head, taken.branch, taken.left_out) == (head, "main", ())
    assert git(repo, "rev-parse", f"{taken.commit}^") == head
    assert await snapshot(steward, repo) == taken


async def test_before_the_first_commit_and_on_a_detached_head(steward, tmp_path):
    repo = empty_repo(tmp_path / "empty")
    assert await files_now(steward, repo) == {}
    write(repo, {"a": "a"})
    first = await snapshot(steward, repo)
    assert (first.head, first.branch, paths_in(repo, first.commit)) == (None, "main", ["a"])

    head = commit(repo)
    git(repo, "checkout", "--detach")
    detached = await snapshot(steward, repo)
    assert (detached.head, detached.branch, detached.tree) == (head, None, first.tree)


async def test_it_follows_the_index_and_the_ignore_rules(steward, repo):
    write(repo, {"secret": "s", "forced": "f"})
    assert set(await files_now(steward, repo)) == {"README.md", "secret", "forced"}
    write(repo, {".git/info/exclude": "secret\nforced\nREADME.md\n", "README.md": "tracked and ignored"})
    assert await files_now(steward, repo) == {"README.md": "tracked and ignored"}
    git(repo, "add", "--force", "forced")
    git(repo, "rm", "--cached", "README.md")
    assert await files_now(steward, repo) == {"forced": "f"}


async def test_edits_of_the_same_size_in_the_same_second_are_seen(steward, repo):
    for digit in "1234":
        write(repo, {"README.md": digit * 6, "new": digit})
        assert await files_now(steward, repo) == {"README.md": digit * 6, "new": digit}


async def test_odd_names_stay_names(steward, repo):
    write(repo, {f"{name}/{name}": "x" for name in ODD_NAMES})
    taken, before = await snapshot(steward, repo), files_on_disk(repo)
    assert set(paths_in(repo, taken.tree)) == set(before)
    for name in ODD_NAMES:
        shutil.rmtree(repo / name)
    write(repo, dict.fromkeys(ODD_NAMES[::2], "now a file"))
    await restore(steward, repo, taken)
    assert files_on_disk(repo) == before


async def test_files_folders_links_and_pipes_may_take_each_others_place(steward, repo):
    commit(repo, {"file": "1", "folder/a": "2", "linked/a": "3", "pipe": "4", "tool": "5"})
    write(repo, {"new": "6"})
    await snapshot(steward, repo)
    write(repo, {"file": None, "pipe": None, "new": None})
    shutil.rmtree(repo / "folder")
    shutil.rmtree(repo / "linked")
    write(repo, {"file/a": "1", "folder": "2", "new/a": "6"})
    (repo / "linked").symlink_to("file")
    (repo / "tool").chmod(0o755)
    os.mkfifo(repo / "pipe")
    os.mkfifo(repo / "new pipe")
    taken = await snapshot(steward, repo)
    git(repo, "rm", "--cached", "pipe")
    git(repo, "add", "--all")
    assert taken.tree == git(repo, "write-tree")


async def test_conflicts_and_files_that_git_was_told_to_overlook_are_held_as_on_disk(steward, repo):
    commit(repo, {"assumed": "old", "skipped": "old"})
    git(repo, "checkout", "-b", "other")
    commit(repo, {"README.md": "theirs\n"})
    git(repo, "checkout", "main")
    commit(repo, {"README.md": "ours\n"})
    git(repo, "merge", "other", check=False)
    git(repo, "update-index", "--assume-unchanged", "assumed")
    git(repo, "update-index", "--skip-worktree", "skipped")
    write(repo, {"assumed": "new", "skipped": "new", "intended": "new"})
    git(repo, "add", "--intent-to-add", "intended")
    files = await files_now(steward, repo)
    assert "<<<<<<<" in files.pop("README.md")
    assert files == dict.fromkeys(["assumed", "skipped", "intended"], "new")


async def test_a_mode_that_the_file_system_cannot_hold_is_kept(steward, repo):
    git(repo, "config", "core.fileMode", "false")
    git(repo, "update-index", "--chmod=+x", "README.md")
    write(repo, {"README.md": "edited"})
    assert git(repo, "ls-tree", (await snapshot(steward, repo)).tree).startswith("100755")


async def test_what_is_left_out_is_named(steward, repo, tmp_path):
    add_submodule(repo, make_repo(tmp_path / "library"), "lib")
    moved = commit(repo / "lib")
    make_repo(repo / "cloned")
    empty_repo(repo / "begun")
    large = b"x" * (LIMITS["size_limit"] + 1)
    write(repo, {"lib/dirty": "", "README.md": large, os.fsdecode(b"\xff"): large, "small": "", "git~1": ""})
    taken = await snapshot(steward, repo)
    assert left_out(taken) == {
        "README.md": "larger than 1 MB",
        "\\xff": "larger than 1 MB",
        "begun/": "a nested repository",
        "cloned/": "a nested repository",
        "git~1": "a name that git does not allow",
        "lib/": "a submodule with uncommitted changes",
    }
    assert paths_in(repo, taken.tree) == [".gitmodules", "README.md", "lib", "small"]
    assert git(repo, "show", f"{taken.tree}:README.md") == "hello"
    assert git(repo, "rev-parse", f"{taken.tree}:lib") == moved


async def test_unreadable_files_are_named_and_the_rest_is_held(unprivileged_steward, repo):
    write(repo, {"locked": "", "closed/a": "", "open": ""})
    (repo / "locked").chmod(0)
    (repo / "closed").chmod(0)
    taken = await snapshot(unprivileged_steward, repo)
    (repo / "closed").chmod(0o700)
    assert left_out(taken) == {"closed/": "not readable", "locked": "not readable"}
    assert paths_in(repo, taken.tree) == ["README.md", "open"]


async def test_of_too_many_new_files_the_crowd_is_left_out(steward, repo):
    write(repo, {f"web/node_modules/{n % 9}/{n}": "" for n in range(150)} | {"web/app.js": "", "notes": ""})
    taken = await snapshot(steward, repo)
    assert paths_in(repo, taken.tree) == ["README.md", "notes", "web/app.js"]
    assert left_out(taken) == {"web/node_modules/": "150 new files, over the limit of 100 in all"}


@pytest.mark.full
async def test_60000_files_and_one_of_2_gb_hold_nothing_up(steward, repo):
    write(repo, {f"out/{n % 600}/{n}": "" for n in range(60_000)} | {"notes": "mine"})
    with (repo / "huge").open("wb") as file:
        file.truncate(2 << 30)
    await steward.watch(str(repo), lambda: None, settle=1, longest=5)
    taking = asyncio.create_task(snapshot(steward, repo, size_limit=100 << 20, file_limit=10_000))
    answered = 0
    while not taking.done():
        answered += await steward.is_folder(str(repo))
    assert answered > 10
    assert set(left_out(taking.result())) == {"huge", "out/"}
    assert paths_in(repo, taking.result().tree) == ["README.md", "notes"]


async def test_the_users_settings_and_hooks_have_no_say(steward, repo, tmp_path):
    fired = tmp_path / "fired"
    for hook in ("post-index-change", "reference-transaction", "post-checkout", "pre-commit", "monitor"):
        spy = script(repo / ".git/hooks" / hook, f"echo {hook} >> '{fired}'; exit 1")
    plan = plan_for(repo, tmp_path / "fix")
    settings = {
        "commit.gpgSign": "true",
        "gpg.program": spy,
        "core.fsmonitor": spy,
        "diff.external": spy,
        "user.useConfigOnly": "true",
        "color.ui": "always",
        "core.autocrlf": "input",
        "core.safecrlf": "true",
        "core.ignoreStat": "true",
        "core.untrackedCache": "true",
        "i18n.logOutputEncoding": "UTF-16",
        "status.showUntrackedFiles": "no",
    }
    for name, value in settings.items():
        git(repo, "config", name, value)

    await steward.create(plan, os.environ)
    first = await snapshot(steward, plan.path)
    write(plan.path, {"README.md": "edited", "dos": "a\r\n"})
    saved, after = await restore(steward, plan.path, first)
    await steward.trash(plan.path, str(tmp_path / "trash"), key="k", delete_branch=plan.branch)
    await steward.untrash(plan.path, str(tmp_path / "trash"))
    await steward.discard(plan)
    assert not fired.exists()
    assert after.tree == first.tree
    git(repo, "config", "--unset", "core.fsmonitor")
    assert files_in(repo, saved.tree) == {"README.md": "edited", "dos": "a"}


async def test_an_old_shared_index_of_the_users_survives(steward, repo):
    git(repo, "config", "core.splitIndex", "true")
    git(repo, "update-index", "--split-index")
    [shared] = (repo / ".git").glob("sharedindex.*")
    os.utime(shared, (time.time() - 30 * 86_400,) * 2)
    write(repo, {"new": "x"})
    assert set(await files_now(steward, repo)) == {"README.md", "new"}
    assert list((repo / ".git").glob("sharedindex.*")) == [shared]
    assert git(repo, "status", "--short") == "?? new"


async def test_an_agent_commits_in_the_middle_of_a_snapshot_and_other_checkouts_go_on(
    steward, repo, tmp_path
):
    gate = Gate(tmp_path)
    git(repo, "config", "filter.slow.clean", f"{gate.command}; cat")
    write(repo, {".gitattributes": "held filter=slow\n", "held": "x"})
    taking = asyncio.create_task(snapshot(steward, repo))
    await gate.reached()
    assert not (repo / ".git/index.lock").exists()
    commit(repo)
    assert await files_now(steward, make_repo(tmp_path / "other")) == {"README.md": "hello"}
    await gate.release()
    assert "held" in paths_in(repo, (await taking).tree)


async def test_a_lock_of_the_agents_does_not_stop_it(steward, repo):
    write(repo, {".git/index.lock": "", "new": "x"})
    assert "new" in await files_now(steward, repo)
    assert (repo / ".git/index.lock").exists()


async def test_it_recovers_from_garbage_collection_and_from_damage_to_its_own_files(steward, repo):
    write(repo, {"new": "unreferenced"})
    os.utime(repo / "new", (1e9, 1e9))
    await snapshot(steward, repo)
    git(repo, "gc", "--prune=now")
    assert (await files_now(steward, repo))["new"] == "unreferenced"
    write(repo / ".git/roost", {"changed.index": "garbage" * 9, "latest.json": "{"})
    assert (await files_now(steward, repo))["new"] == "unreferenced"


async def test_a_folder_that_is_gone_or_no_longer_a_checkout_is_refused(steward, repo):
    inner = make_repo(Path(repo, "inner"))
    shutil.rmtree(inner / ".git")
    with pytest.raises(Refusal, match="no longer a git checkout"):
        await snapshot(steward, inner)
    with pytest.raises(NotFound, match="no longer exists"):
        await snapshot(steward, repo / "absent")
