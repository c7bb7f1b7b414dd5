import asyncio
import os
import signal
from pathlib import Path

import pytest

from tests.steward.stewards import ODD_NAMES, snapshot
from tests.support.repos import commit, git, make_repo, paths_in, write

SOON = 10  # seconds; well short of the rescan that would announce a change in any case


async def watching(steward, path, settle=0.02, longest=5):
    changes = asyncio.Queue()
    await steward.watch(str(path), lambda: changes.put_nowait(None), settle=settle, longest=longest)
    return changes


async def heard(changes):
    return await asyncio.wait_for(changes.get(), SOON) is None


def watched(steward, top):
    """The folders below `top` that the kernel says the steward is watching."""
    lines = [line for info in Path(f"/proc/{steward.pid}/fdinfo").iterdir() for line in _lines(info)]
    inodes = {int(line.split()[2].removeprefix("ino:"), 16) for line in lines if line.startswith("inotify")}
    return {str(path.relative_to(top)) for path in [top, *top.rglob("*")] if path.lstat().st_ino in inodes}


def _lines(file):
    try:
        return file.read_text().splitlines()
    except FileNotFoundError:
        return []


async def test_only_folders_that_matter_are_watched(steward, repo):
    commit(repo, {"dist/kept/tracked": ""})
    write(repo, {".gitignore": "node_modules/\ndist\n*.log\n", "node_modules/a/b": "", "dist/junk/a": ""})
    write(repo, {"logs/a.log": "", "nested/deep/a": ""} | {f"{name}/a": "" for name in ODD_NAMES})
    make_repo(repo / "nested")
    changes = await watching(steward, repo)
    assert watched(steward, repo) == {".", ".git", "dist", "dist/kept", "logs", "nested", *ODD_NAMES}

    write(repo, {".gitignore": "logs\n"})
    while "node_modules/a" not in watched(steward, repo) or "logs" in watched(steward, repo):
        assert await heard(changes)


async def test_a_new_folder_is_watched_by_the_time_it_is_announced(steward, repo, tmp_path):
    changes = await watching(steward, repo)
    write(tmp_path, {"new/deep/a": ""})
    (tmp_path / "new").rename(repo / "new")
    assert await heard(changes)
    assert "new/deep" in watched(steward, repo)
    write(repo, {"new/deep/b": ""})
    assert await heard(changes)


async def test_a_commit_is_a_change(steward, worktree):
    changes = await watching(steward, worktree)
    git(worktree, "commit", "--allow-empty", "--message", "Nothing")
    assert await heard(changes)


async def test_files_that_never_settle_are_announced_all_the_same(steward, repo):
    changes = await watching(steward, repo, settle=3600, longest=0.1)
    write(repo, {"a": ""})
    assert await heard(changes)


async def test_snapshots_and_unwatched_checkouts_announce_nothing(steward, repo, tmp_path):
    dropped, witness = make_repo(tmp_path / "dropped"), make_repo(tmp_path / "witness")
    write(repo, {"new": ""})
    silent = [await watching(steward, path) for path in (repo, dropped)]
    later = await watching(steward, witness, settle=0.3)
    await steward.unwatch(str(dropped))
    write(dropped, {"a": ""})
    await snapshot(steward, repo)
    write(witness, {"a": ""})
    assert await heard(later)
    assert [changes.qsize() for changes in silent] == [0, 0]
    assert watched(steward, dropped) == set()


async def test_watches_survive_the_steward(steward, repo):
    changes = await watching(steward, repo)
    for name in "ab":
        os.kill(steward.pid, signal.SIGKILL)
        assert await heard(changes)  # for what may have happened meanwhile
        write(repo, {name: ""})
        assert await heard(changes)


@pytest.mark.parametrize("limit", ["max_inotify_watches=3", "max_inotify_instances=0"])
async def test_a_timer_stands_in_when_inotify_runs_out(start_steward, repo, limit):
    name, most = limit.split("=")
    # These limits are those of the new user namespace alone.
    lowered = f'echo {most} > /proc/sys/user/{name} && exec "$@"'
    steward = start_steward("unshare", "--map-root-user", "sh", "-c", lowered, "sh")
    write(repo, {f"{n}/a": "" for n in range(5)})
    changes = await watching(steward, repo, longest=0.1)
    assert watched(steward, repo) == set()
    write(repo, {"4/b": ""})
    assert await heard(changes)
    assert "4/b" in paths_in(repo, (await snapshot(steward, repo)).tree)
