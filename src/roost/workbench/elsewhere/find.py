"""Listing the conversations in the harnesses' own records, and finding the one that is meant."""

import asyncio
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from roost.agents.archives import UNTITLED, Filed
from roost.agents.registry import ARCHIVES
from roost.model.elsewhere_settings import MOST_LISTED, RECENT_DAYS
from roost.model.errors import NotFound, Refusal
from roost.model.records import Project, User
from roost.model.text import as_unicode, listed, one_line, title_from
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.elsewhere.disk import UsersDisk
from roost.workbench.elsewhere.folders import project_of
from roost.workbench.processes.environment import login_environment
from roost.workbench.projects.find import is_within, project_named
from roost.workbench.references import SHORTEST_CONVERSATION

_SAFE_ID = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,127}")  # it becomes an argument of the harness
_SHORT_ID = 8
_LONGEST_PATH = 4096


@dataclass(frozen=True)
class Found:
    harness: str
    filed: Filed
    folder: str
    has_folder: bool
    title: str
    project: Project | None = None
    is_running: bool | None = None  # None if that can't be told
    short_id: str = ""


async def users_disk(bench: Workbench, actor: User, callers: Mapping[str, str] | None) -> UsersDisk:
    """The records are those of the machine's user, and no project's."""
    authorize(actor, "use_machine", None)
    return UsersDisk(callers or await login_environment(bench), bench.settings.usable())


async def list_found(bench: Workbench, actor: User, disk: UsersDisk, project: str | None) -> list[Found]:
    """The latest first. Only those that may be listed are opened."""
    wanted = project_named(bench, actor, project) if project else None
    settings = bench.settings.usable()
    since, most = bench.now() - settings[RECENT_DAYS] * 86_400, settings[MOST_LISTED]
    everything = await asyncio.to_thread(_all_filed, disk, ARCHIVES)
    own = bench.read.sessions.conversations(since)
    projects: dict[str, Project | None] = {}
    listing: list[Found] = []
    recent = [each for each in everything if each[1].updated_at >= since and each[1].id not in own]
    while recent and len(listing) < most:
        batch, recent = recent[:most], recent[most:]
        for found in await _opened(bench, disk, batch):
            if found.folder not in projects:
                projects[found.folder] = await project_of(bench, actor, found.folder)
            # Of a session that was deleted, and its worktree too.
            was_roosts = not found.has_folder and is_within(found.folder, bench.home.folder)
            if not was_roosts and wanted in (None, projects[found.folder]):
                listing.append(replace(found, project=projects[found.folder]))
    del listing[most:]
    ids = [filed.id for _, filed in everything]
    return await asyncio.to_thread(
        lambda: [replace(each, short_id=_short(each.filed.id, ids)) for each in _with_running(disk, listing)]
    )


async def find_conversation(bench: Workbench, actor: User, disk: UsersDisk, reference: str) -> Found:
    """By its id or a prefix of that, however old it is."""
    everything = await asyncio.to_thread(_all_filed, disk, ARCHIVES)
    fitting = [each for each in everything if each[1].id == reference] or [
        each
        for each in everything
        if len(reference) >= SHORTEST_CONVERSATION and each[1].id.startswith(reference)
    ]
    if len(fitting) > 1:
        raise Refusal(
            f"Several conversations start with {reference}.",
            hint=f"Name one of {listed(filed.id for _, filed in fitting)}.",
        )
    if not (found := next(iter(await _opened(bench, disk, fitting)), None)):
        raise NotFound(
            f"There is no conversation {reference!r}.", hint="`roost sessions --outside` lists them."
        )
    return replace(found, project=await project_of(bench, actor, found.folder))


async def look_again(bench: Workbench, disk: UsersDisk, harness: str, conversation: str) -> Found | None:
    its_own = await asyncio.to_thread(_all_filed, disk, ARCHIVES.keys() & {harness})
    found = await _opened(bench, disk, [each for each in its_own if each[1].id == conversation])
    return next(iter(await asyncio.to_thread(_with_running, disk, found)), None)


def _all_filed(disk: UsersDisk, harnesses: Collection[str]) -> list[tuple[str, Filed]]:
    """The latest first. Of two records with one id, the later counts."""
    found = [(name, filed) for name in harnesses for filed in ARCHIVES[name].filed(disk)]
    latest: dict[str, tuple[str, Filed]] = {}
    for name, filed in sorted(found, key=lambda each: -each[1].updated_at):
        if _SAFE_ID.fullmatch(filed.id):
            latest.setdefault(filed.id, (name, filed))
    return list(latest.values())


async def _opened(bench: Workbench, disk: UsersDisk, records: list[tuple[str, Filed]]) -> list[Found]:
    def read(harness: str, filed: Filed) -> Found | None:
        cover = ARCHIVES[harness].cover(disk, filed)
        if not cover or not _is_a_path(cover.folder):
            return None
        folder = os.path.realpath(cover.folder)
        title = title_from(one_line(title_from(bench.masks.of_all.text(cover.title)))) or UNTITLED
        dated = replace(filed, updated_at=min(filed.updated_at, bench.now()))
        return Found(harness, dated, folder, os.path.isdir(folder), title)

    return await asyncio.to_thread(lambda: [found for each in records if (found := read(*each))])


def _is_a_path(text: str) -> bool:
    return os.path.isabs(text) and "\0" not in text and as_unicode(text) == text and len(text) < _LONGEST_PATH


def _with_running(disk: UsersDisk, listing: list[Found]) -> list[Found]:
    in_use = {
        harness: ARCHIVES[harness].in_use(disk, [each.filed for each in listing if each.harness == harness])
        for harness in {each.harness for each in listing}
    }
    return [
        replace(each, is_running=None if (ids := in_use[each.harness]) is None else each.filed.id in ids)
        for each in listing
    ]


def _short(key: str, ids: Collection[str]) -> str:
    """A prefix that no other has. Most harnesses begin an id with its time, so neighbours are alike."""
    alike = (other for other in ids if other != key and other.startswith(key[:_SHORT_ID]))
    shared = max((len(os.path.commonprefix([key, other])) for other in alike), default=0)  # noqa: RUF071
    return key[: max(shared + 1, _SHORT_ID + key.find("_") + 1)]
