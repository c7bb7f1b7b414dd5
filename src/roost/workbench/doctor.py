"""What `roost doctor` finds out. It changes nothing, so it uses no place, and only peeks at the database."""

import asyncio
import os
import shutil
import sys
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

import roost
from roost.agents.harness import Harness
from roost.agents.registry import HARNESSES, adapter_of, configured_agents, harness_names
from roost.git import program
from roost.home import Home
from roost.model.absences import project_gone, repository_gone, worktree_gone
from roost.model.errors import NotFound, Refusal
from roost.model.kubernetes_settings import POD_IMAGE, RUNTIME_IMAGE
from roost.model.options import Options
from roost.model.setting_types import Settings
from roost.model.settings import KEEP_AWAKE, NOTIFY_DESKTOP
from roost.model.text import as_unicode, short_size
from roost.model.workspace_settings import SANDBOX_IMAGE
from roost.places.runtime import emulator_library
from roost.places.sandbox.trial import require_possible
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command
from roost.store.peeking import NamedFolders, folders_named
from roost.workbench.disk.measuring import Size
from roost.workbench.disk.space import Use, uses_of_space
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.inbox.desktop import notifier
from roost.workbench.keep_awake import inhibitor
from roost.workbench.opening.apps import find_app
from roost.workbench.opening.desk import Desk
from roost.workbench.opening.terminals import find_terminal
from roost.workbench.projects.find import is_within
from roost.workbench.settings_catalogue import settings_file

_GIB = 2**30


@dataclass(frozen=True)
class Fact:
    name: str
    state: Literal["ok", "warning", "problem"]
    detail: str
    fix: str | None = None
    size: Size | None = None

    def to_json(self) -> dict[str, Any]:
        fields = {"name": self.name, "state": self.state, "detail": as_unicode(self.detail), "fix": self.fix}
        return {**fields, **asdict(self.size)} if self.size else fields


async def examine(home: Home, folder: str, environment: Mapping[str, str]) -> list[Fact]:
    file = settings_file(home)
    settings = file.usable()
    try:
        file.checked()
        of_settings = Fact("settings", "ok", home.settings)
    except Refusal as refusal:
        of_settings = Fact("settings", "problem", refusal.message, refusal.hint)
    steward = StewardLink(steward_command(sys.executable, str(Path(roost.__file__).parent.parent)))
    try:
        real = (harness for harness in map(adapter_of, harness_names(settings)) if harness.facts.real)
        of_harnesses = await asyncio.gather(
            *(_harness(h, steward, settings, folder, environment) for h in real)
        )
    finally:
        await steward.close()
    named = folders_named(home.database)
    with_own_image = [name for name, _ in named.projects if SANDBOX_IMAGE.key in file.chosen(name)]
    return [
        await asyncio.to_thread(_git),
        *(fact for facts in of_harnesses for fact in facts),
        *await _of_the_desk(Desk(environment, settings)),
        _emulator(),
        await _sandbox("sandbox", home, settings, environment),
        *[
            await _sandbox(f"sandbox of {name}", home, file.usable(name), environment)
            for name in with_own_image
        ],
        *([await _cluster(settings)] if settings[RUNTIME_IMAGE] or settings[POD_IMAGE] else []),
        of_settings,
        *([_inhibitor()] if settings[KEEP_AWAKE] else []),
        *([_notifier(environment)] if settings[NOTIFY_DESKTOP] else []),
        *await asyncio.to_thread(_absences, home, named),
        _disk(home),
        *map(_space, await uses_of_space(home, settings, named.checkouts)),
    ]


def _git() -> Fact:
    try:
        program.require_version()
    except Refusal as refusal:
        return Fact("git", "problem", refusal.message, refusal.hint)
    return Fact("git", "ok", ".".join(map(str, program.version())))


async def _harness(
    harness: Harness, steward: StewardLink, settings: Settings, folder: str, environment: Mapping[str, str]
) -> list[Fact]:
    facts = harness.facts
    tested = f"tested with {facts.tested_version}" if facts.tested_version else "untested"
    try:
        around = await surroundings_for(harness, steward, settings, folder, environment)
        version, sign_in = await asyncio.gather(harness.version(around), harness.sign_in(around, Options()))
    except Refusal as refusal:
        if isinstance(refusal, NotFound) and facts.name not in (*HARNESSES, *configured_agents(settings)):
            return []
        return [Fact(facts.name, "warning", f"{refusal.message.rstrip('.')} ({tested})", refusal.hint)]
    found = Fact(facts.name, "ok", f"{version or 'unknown version'} ({tested}), at {around.program[0]}")
    if not sign_in.detail:
        return [found]
    if sign_in.signed_in:
        return [found, Fact(f"{facts.name} sign-in", "ok", sign_in.detail)]
    return [found, Fact(f"{facts.name} sign-in", "warning", sign_in.detail, facts.sign_in_hint)]


async def _of_the_desk(desk: Desk) -> list[Fact]:
    """Having no app or no screen is no fault."""
    apps = [app for harness in HARNESSES.values() if (app := harness.facts.app)]
    places = await asyncio.gather(*(find_app(desk, app) for app in apps))
    found = (f"{app.title}: {place or 'not found'}" for app, place in zip(apps, places, strict=True))
    try:
        windows = Fact("windows", "ok", f"with {find_terminal(desk).title}")
    except NotFound as refusal:
        windows = Fact("windows", "warning" if desk.has_screen else "ok", refusal.message, refusal.hint)
    return [Fact("desktop apps", "ok", "; ".join(found)), windows]


def _emulator() -> Fact:
    if emulator_library():
        return Fact("terminal", "ok", "Ghostty's emulator keeps each screen")
    detail = "There is no emulator, so `attach` replays the end of the output."
    return Fact(
        "terminal", "warning", detail, "Install roost where pyghostty has a wheel: glibc Linux or macOS."
    )


async def _sandbox(name: str, home: Home, settings: Settings, environment: Mapping[str, str]) -> Fact:
    try:
        await require_possible(home, settings, environment)
    except Refusal as refusal:
        return Fact(name, "warning", refusal.message, refusal.hint)
    return Fact(name, "ok", f"with {settings[SANDBOX_IMAGE] or 'bubblewrap'}")


async def _cluster(settings: Settings) -> Fact:
    from roost.places.kubernetes.trial import require_usable  # most servers never need it

    try:
        target = await require_usable(settings)
    except Refusal as refusal:
        return Fact("kubernetes", "problem", refusal.message, refusal.hint)
    return Fact(
        "kubernetes", "ok", f"in the namespace {target.namespace} of {target.context or 'this cluster'}"
    )


def _inhibitor() -> Fact:
    name = inhibitor()[0]
    if shutil.which(name):
        return Fact("keep awake", "ok", f"with {name}")
    fix = f"Install it, or run `roost config set {KEEP_AWAKE.key} false`."
    return Fact("keep awake", "warning", f"There is no {name} to hold off sleep with.", fix)


def _notifier(environment: Mapping[str, str]) -> Fact:
    name = notifier(sys.platform, environment)
    if shutil.which(name):
        return Fact("notifications", "ok", f"with {name}")
    fix = "Install it, or set notify.command."
    return Fact("notifications", "warning", f"There is no {name} to show them with.", fix)


def _disk(home: Home) -> Fact:
    nearest = next(folder for folder in (Path(home.folder), *Path(home.folder).parents) if folder.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        return Fact(
            "disk", "problem", f"{nearest} is no folder that you can write to.", "Set ROOST_HOME to one."
        )
    free = shutil.disk_usage(nearest).free / _GIB
    detail = f"{free:.1f} GiB free for {home.folder}"
    if free >= 1:
        return Fact("disk", "ok", detail)
    return Fact(
        "disk", "warning" if free >= 0.05 else "problem", detail, "Free some space: checkpoints need it."
    )


def _space(use: Use) -> Fact:
    size = "at least " * (not use.size.is_whole) + short_size(use.size.bytes)
    return Fact(f"space: {use.what}", "ok", f"{size}, {use.where}", use.remedy, use.size)


def _absences(home: Home, named: NamedFolders) -> list[Fact]:
    found = {
        f"project {name}": project_gone(name, path)
        for name, path in named.projects
        if not os.path.isdir(path)
    }
    for project, name, path, git_dir in named.checkouts:
        if f"project {project}" in found:
            continue
        if not os.path.isdir(git_dir):
            found[f"worktree {project}:{name}"] = repository_gone(project, name, git_dir)
        elif is_within(path, home.folder) and not os.path.isdir(path):
            found[f"worktree {project}:{name}"] = worktree_gone(name, path, borrowed=False)
    return [Fact(name, "warning", each.message, each.hint) for name, each in found.items()]
