"""Git repositories of presets. One changes only when the user refreshes it."""

import asyncio
import os
from collections.abc import Mapping
from typing import get_args

from roost.git import copies, folders
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.names import slug
from roost.model.presets.records import FORM_FILE, Origin, PresetSource, checked_name
from roost.model.records import User, new_id
from roost.model.remotes import is_url, name_from, remote_key, without_credentials
from roost.model.settings import CLONE_TIMEOUT
from roost.model.text import listed, one_line
from roost.workbench.access import authorize
from roost.workbench.accounts.git_access import require_within_reach
from roost.workbench.bench import Workbench
from roost.workbench.kept_clones import address_file, make_clone
from roost.workbench.presets.finding import clone_of, users_folder
from roost.workbench.presets.folders import folders_in_clone
from roost.workbench.projects.adopt import key_file

_LONGEST_URL = 4096


def list_sources(bench: Workbench, actor: User) -> list[PresetSource]:
    authorize(actor, "see", None)
    return bench.read.preset_sources.of(actor.id)


async def add_source(
    bench: Workbench, actor: User, url: str, name: str | None, key: str | None, environment: Mapping[str, str]
) -> PresetSource:
    authorize(actor, "change", None)
    shown = without_credentials(url)
    if not is_url(url) or len(url) > _LONGEST_URL or one_line(url) != url:
        hint = f"Give a repository's address. A folder of your own goes in {users_folder(bench)}."
        raise Invalid(f"{shown[:200]!r} is no git URL.", hint)
    require_within_reach(actor, url, key)
    name = checked_name(
        name or slug(name_from(url).lstrip(".").replace("_", "-").replace(".", "-")), "A source"
    )
    source = PresetSource(new_id(), actor.id, name, shown, key and key_file(key, environment), bench.now())
    _require_new(bench, actor, source)  # before a long clone
    path = clone_of(bench, source)
    try:
        await make_clone(bench, path, copies.Source(url, source.ssh_key or None, environment))
        if not await asyncio.to_thread(folders_in_clone, path):
            hint = f"It needs a {FORM_FILE} at its top, in its folders, or in those of presets/."
            raise NotFound(f"There is no preset in {shown}.", hint)
        async with bench.store.write() as db:
            _require_new(bench, actor, source)
            return db.preset_sources.add(source)
    except Refusal:
        await asyncio.to_thread(folders.remove, os.path.dirname(path))
        raise


async def refresh_source(
    bench: Workbench, actor: User, name: str, environment: Mapping[str, str]
) -> PresetSource:
    """If it fails, its presets stay as they were."""
    async with bench.lock(_to_change(bench, actor, name).id):
        source = _to_change(bench, actor, name)
        path = clone_of(bench, source)
        url = await asyncio.to_thread(folders.read_text, address_file(path)) or source.url
        remote = copies.Source(url, source.ssh_key or None, environment)
        if await asyncio.to_thread(os.path.lexists, path):
            await asyncio.to_thread(copies.fetch, remote, path, bench.settings.usable()[CLONE_TIMEOUT])
            await asyncio.to_thread(copies.catch_up, path, environment)
        else:
            await make_clone(bench, path, remote)
        async with bench.store.write() as db:
            return db.preset_sources.change(source, refreshed_at=bench.now())


async def remove_source(bench: Workbench, actor: User, name: str) -> tuple[PresetSource, str | None]:
    """Also returns its clone's path, if that is kept because the user has written in it."""
    source = _to_change(bench, actor, name)
    path = clone_of(bench, source)
    async with bench.lock(source.id):
        async with bench.store.write() as db:
            db.preset_sources.remove(source)
        is_kept = await asyncio.to_thread(copies.holds_work, path)
        await asyncio.to_thread(folders.remove, address_file(path) if is_kept else os.path.dirname(path))
    return source, path if is_kept else None


def _to_change(bench: Workbench, actor: User, name: str) -> PresetSource:
    authorize(actor, "change", None)
    if source := bench.read.preset_sources.find(owner_id=actor.id, name=name):
        return source
    names = listed(each.name for each in list_sources(bench, actor))
    hint = f"Choose from {names}." if names else "Add one by its git URL."
    raise NotFound(f"There is no source of presets named {name[:60]}.", hint)


def _require_new(bench: Workbench, actor: User, source: PresetSource) -> None:
    others = list_sources(bench, actor)
    for other in others:
        if remote_key(other.url) == remote_key(source.url):
            raise Refusal(f"{source.url} is already the source {other.name}.", hint="Refresh that one.")
    if source.name in (*get_args(Origin), *(other.name for other in others)):
        raise Refusal(f"The name {source.name} is taken.", hint="Give the source another name (--name).")
