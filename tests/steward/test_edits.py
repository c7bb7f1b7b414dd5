"""A snapshot that goes by the watch holds what a look at every file would."""

import asyncio
import os

import pytest

from tests.steward.stewards import LIMITS, ODD_NAMES, snapshot
from tests.support.repos import commit, git, make_repo, write

DEEP = [f"{name}/deep/{name}" for name in ODD_NAMES]


class Watched:
    """Its file `unseen` is written through a hard link, which inotify misses and only a full look finds."""

    def __init__(self, steward, repo, tmp_path):
        self.steward, self.repo, self._link = steward, repo, tmp_path / "link"
        self._changes = asyncio.Queue()

    async def begin(self):
        os.link(self.repo / "unseen", self._link)
        await self.steward.watch(
            str(self.repo), lambda: self._changes.put_nowait(None), settle=0.2, longest=9
        )
        await self._announced(lambda: write(self.repo, {"README.md": "watched\n"}))
        self.last = await snapshot(self.steward, self.repo)

    async def after(self, change):
        """Whether only the touched files were looked at."""
        self._link.write_text("written")
        await self._announced(change)
        taken = await self.steward.snapshot(str(self.repo), **LIMITS, since=self.last)
        whole = await snapshot(self.steward, self.repo)
        differing = git(self.repo, "diff-tree", "-r", "--name-only", taken.tree, whole.tree).split()
        assert differing in ([], ["unseen"])
        assert (taken.head, taken.branch, taken.left_out) == (whole.head, whole.branch, whole.left_out)
        return bool(differing)

    async def _announced(self, change):
        change()
        await asyncio.wait_for(self._changes.get(), 10)


@pytest.fixture
async def watched(steward, tmp_path):
    files = dict.fromkeys(("README.md", "unseen", "src/a", "src/b", "src.txt", "gone.log", *DEEP), "one\n")
    repo = make_repo(tmp_path / "repo", files | {"dos": "one\r\n"})
    commit(repo, {".gitignore": "*.log\n"})
    git(repo, "config", "core.autocrlf", "input")
    write(repo, {"untracked": "one\n", "gone.log": None, "large": "x" * (LIMITS["size_limit"] + 1)})
    await (made := Watched(steward, repo, tmp_path)).begin()
    return made


def by_renaming(repo):
    write(repo, {"src/a.tmp": "two\n"})
    (repo / "src/a.tmp").replace(repo / "src/a")


def into_a_link(repo):
    (repo / "src/a").unlink()
    (repo / "src/a").symlink_to("b")


def edits_of_every_kind(repo):
    write(repo, dict.fromkeys(("README.md", "untracked", "dos", "src/b", "src/new.log", *DEEP), "two\r\n"))
    by_renaming(repo)
    (repo / "src.txt").chmod(0o755)


async def test_edits_need_no_look_at_other_files(watched):
    assert await watched.after(lambda: edits_of_every_kind(watched.repo))


@pytest.mark.parametrize(
    "files",
    [
        pytest.param({"src/new": ""}, id="new file"),
        pytest.param({"new/a": ""}, id="new folder"),
        pytest.param({"src/a": None}, id="deleted"),
        pytest.param({"gone.log": "back"}, id="tracked though ignored"),
        pytest.param({".gitignore": "untracked\n"}, id="ignore rule"),
        pytest.param({"src/a": "x" * (LIMITS["size_limit"] + 1)}, id="too large"),
        pytest.param({"large": None}, id="no longer left out"),
    ],
)
async def test_any_other_change_does(watched, files):
    assert not await watched.after(lambda: write(watched.repo, files))


async def test_so_does_a_file_that_became_a_link(watched):
    assert not await watched.after(lambda: into_a_link(watched.repo))


async def test_it_goes_on_only_from_the_askers_own_latest(watched):
    write(watched.repo, {"src/a": "two\n"})
    await snapshot(watched.steward, watched.repo)
    assert not await watched.after(lambda: write(watched.repo, {"src/b": "two\n"}))
