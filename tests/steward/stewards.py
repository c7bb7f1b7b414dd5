"""What the steward's tests share."""

import asyncio
import os
import sys
from dataclasses import replace
from pathlib import Path

import roost
from roost.model.checkouts import CheckoutPlan
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command
from tests.support.repos import git, git_dir

LIMITS = {"size_limit": 2**20, "file_limit": 100}
ODD_NAMES = ["-rf", "--", "a b", "new\nline", ":(top)x", "*", 'q"\\$x', "修复", os.fsdecode(b"latin\xe9")]


def link_to_steward(*wrapper):
    return StewardLink(
        [*map(str, wrapper), *steward_command(sys.executable, str(Path(roost.__file__).parents[1]))]
    )


def plan_for(repo, path, **changes):
    plan = CheckoutPlan(
        str(path), git_dir(repo), "agent/fix", git(repo, "rev-parse", "HEAD"), new_branch=True
    )
    return replace(plan, **changes)


async def snapshot(steward, path, **limits):
    return await steward.snapshot(str(path), **LIMITS | limits)


async def restore(steward, path, target, **limits):
    """Returns what was saved first, and the files afterwards."""
    saved = await steward.save_for_restore(str(path), target.commit, **LIMITS | limits)
    return saved, await steward.restore(str(path), target.commit, saved)


def left_out(taken):
    return {item.path: item.reason for item in taken.left_out}


def state_of(repo):
    """What a user would notice of roost in their repository."""
    return [git(repo, *command.split()) for command in ("for-each-ref", "worktree list", "config --local -l")]


class Gate:
    """Holds up a shell command at a known point."""

    def __init__(self, folder):
        self._arrival, self._passage, self._opened = (
            folder / name for name in ("arrival", "passage", "opened")
        )
        os.mkfifo(self._arrival)
        os.mkfifo(self._passage)
        wait = f"echo > '{self._arrival}'; cat '{self._passage}'"
        self.command = f"[ -e '{self._opened}' ] || {{ {wait}; }}"  # it lets all pass but the first

    async def reached(self):
        await asyncio.to_thread(self._arrival.read_bytes)
        self._opened.touch()

    async def release(self):
        await asyncio.to_thread(self._passage.write_bytes, b"")
