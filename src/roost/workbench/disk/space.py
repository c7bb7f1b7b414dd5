"""What takes the space, and what frees it. Like the rest of `doctor`, it needs no server."""

import asyncio
import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from roost.git import packing
from roost.home import Home
from roost.model.disk_settings import CHECKOUT_DAYS, KEEP_HOURS, MEASURE_TIMEOUT, TOTAL_OUTPUT_MB
from roost.model.setting_types import Setting, Settings, Value
from roost.model.settings import UNDO_DAYS
from roost.model.text import short_size
from roost.store.peeking import NamedCheckout
from roost.workbench.disk.measuring import Size, measure
from roost.workbench.projects.find import is_within

_WORTH_A_LINE = 2**20  # bytes
_LARGEST_NAMED = 3


@dataclass(frozen=True)
class Use:
    what: str
    size: Size
    where: str
    remedy: str


@dataclass(frozen=True)
class _Area:
    what: str
    patterns: tuple[str, ...]  # in the home
    remedy: str


def _areas(settings: Settings) -> list[_Area]:
    removing = "`roost clean` removes those that have landed, and `roost worktrees rm WT` any, to the trash."
    deleting = f"`roost delete ID` frees a session's, after {UNDO_DAYS.key}."
    return [
        _Area("worktrees", ("worktrees/*/*",), removing),
        _Area("sandboxes", ("sandboxes/*",), removing),
        _Area("trash", ("trash",), f"{_lower(UNDO_DAYS, settings)}."),
        _Area(
            "records", ("records",), f"For terminal output: {_lower(TOTAL_OUTPUT_MB, settings)}. {deleting}"
        ),
        _Area("checkouts for checks", ("scratch", "discarded"), f"{_lower(CHECKOUT_DAYS, settings)}."),
        _Area("database", ("roost.db*",), f"Messages and events are never dropped. {deleting}"),
        _Area("images", ("images", "pictures"), deleting),
        _Area("copied conversations", ("conversations",), "They go with their worktrees."),
        _Area("cloned projects", ("clones/*", "context"), "`git -C FOLDER gc` packs a clone."),
        _Area("vaults", ("vaults",), "`roost vault rm NAME` removes one."),
    ]


def _lower(setting: Setting[Value], settings: Settings) -> str:
    return f"Lower {setting.key} ({settings[setting]:g}), then run `roost tidy`"


async def uses_of_space(home: Home, settings: Settings, checkouts: Sequence[NamedCheckout]) -> list[Use]:
    """Largest first. What isn't counted when the time is up makes its size a lower bound."""
    repositories = {each.git_dir: each.project for each in checkouts}
    in_the_home, *in_repositories = await asyncio.gather(
        asyncio.to_thread(_in_the_home, home, settings, checkouts),
        *(asyncio.to_thread(_in_a_repository, *each, settings) for each in repositories.items()),
    )
    uses = (*in_the_home, *(use for found in in_repositories for use in found))
    return sorted((each for each in uses if each.size.bytes >= _WORTH_A_LINE), key=lambda e: -e.size.bytes)


def _in_a_repository(git_dir: str, project: str, settings: Settings) -> list[Use]:
    if not os.path.isdir(git_dir):
        return []
    size = Size(*packing.space_taken(git_dir, settings[MEASURE_TIMEOUT]))
    collecting = f"git frees the space when it next collects garbage: `git -C {shlex.quote(git_dir)} gc`."
    remedy = f"{_lower(KEEP_HOURS, settings)}; {collecting}"
    return [Use(f"checkpoints of {project}", size, f"in {git_dir}", remedy)]


def _in_the_home(home: Home, settings: Settings, checkouts: Sequence[NamedCheckout]) -> list[Use]:
    top = Path(home.folder)
    paths = {area: [str(p) for each in area.patterns for p in top.glob(each)] for area in _areas(settings)}
    known = [each.partition("/")[0] for area in paths for each in area.patterns]
    rest = _Area(
        "the rest", (), "Logs and caches bound themselves. Removed skills and presets are yours to delete."
    )
    paths[rest] = [str(each) for each in top.glob("*") if not any(map(each.match, known))]
    sizes = measure(list(paths.values()), settings[MEASURE_TIMEOUT])
    return [
        _use(area, {path: sizes[path] for path in found}, checkouts) for area, found in paths.items() if found
    ]


def _use(area: _Area, sizes: Mapping[str, Size], checkouts: Sequence[NamedCheckout]) -> Use:
    def name_of(path: str) -> str:
        inside = (each for each in checkouts if is_within(each.path, path))
        found = min(inside, key=lambda each: len(each.path), default=None)
        return f"{found.project}:{found.worktree}" if found else path

    total = Size(sum(each.bytes for each in sizes.values()), all(each.is_whole for each in sizes.values()))
    largest = sorted(sizes, key=lambda path: -sizes[path].bytes)[:_LARGEST_NAMED]
    if len(largest) == 1:
        return Use(area.what, total, f"in {name_of(largest[0])}", area.remedy)
    parts = ", ".join(f"{name_of(path)} ({short_size(sizes[path].bytes)})" for path in largest)
    return Use(
        area.what,
        total,
        f"most of it in {parts}" if len(sizes) > len(largest) else f"in {parts}",
        area.remedy,
    )
