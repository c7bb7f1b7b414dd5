"""Making, removing and restoring the user's own presets."""

import asyncio
import os
from pathlib import Path

from roost.git import folders
from roost.model.errors import Invalid, NotFound, Refusal, refusal_for
from roost.model.presets.records import FORM_FILE, PROMPT_FILE, checked_name
from roost.model.records import Project, User, new_id
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.presets.finding import Found, find_preset, list_presets, users_folder

_REMOVED = "removed-presets"
_STARTING_FORM = """\
title = "{title}"
description = "Say in a sentence when to use it."
icon = "sparkles"
starts = "session"           # or "proposal", or "review"
subject = "{{{{goal}}}}"         # the session's title

[needs]
readonly = false
skills = []

[field.goal]
type = "long-text"           # or text, choice, switch, vault, worktree, branch
label = "What should be done?"
required = true

[field.tests]
type = "switch"
label = "With tests"
default = true
"""
_STARTING_PROMPT = """\
{{goal}}
{{#tests}}

Add a test that fails without your change.
{{/tests}}
"""


async def make_preset(
    bench: Workbench, actor: User, project: Project | None, name: str, copy_of: str | None
) -> Found:
    authorize(actor, "operate", None)
    path = await _free_folder(bench, actor, name)
    original = await find_preset(bench, actor, project, copy_of) if copy_of else None
    if original and isinstance(original.preset, Refusal):
        raise original.preset

    def write() -> None:
        form = _STARTING_FORM.format(title=name.replace("-", " ").capitalize())
        files = {FORM_FILE: form.encode(), PROMPT_FILE: _STARTING_PROMPT.encode()}
        draft = os.path.join(users_folder(bench), f".{new_id()}")
        try:
            for file, blank in files.items():
                folders.write_whole(
                    os.path.join(draft, file), original.folder.read(file) if original else blank
                )
            os.rename(draft, path)
        except OSError as error:
            raise refusal_for(error, path) from None
        finally:
            folders.remove(draft)

    await asyncio.to_thread(write)
    async with bench.store.write() as db:  # which also tells every open page
        if earlier := db.preset_placings.find(owner_id=actor.id, preset=f"user:{name}"):
            db.preset_placings.remove(earlier)
    return await find_preset(bench, actor, project, f"user:{name}")


async def remove_preset(bench: Workbench, actor: User, project: Project | None, reference: str) -> str:
    """Returns where its folder is kept."""
    authorize(actor, "operate", None)
    found = await find_preset(bench, actor, project, reference)
    if found.origin != "user" or not found.folder.path:
        also = f", or remove its source, {found.source}" * (found.origin == "git")
        raise Invalid(f"{found.id} is not a preset of your own.", hint=f"Switch it off{also}.")
    kept = bench.home.path(_REMOVED, new_id(), found.name)

    def put_away() -> None:
        try:
            os.makedirs(os.path.dirname(kept))
            os.rename(found.folder.path, kept)
        except OSError as error:
            raise refusal_for(error, kept) from None

    await asyncio.to_thread(put_away)
    bench.store.wake()  # so that every open page looks again
    return kept


async def restore_preset(bench: Workbench, actor: User, name: str) -> Found:
    """The last that was removed under this name. It gets back its position and its switch."""
    authorize(actor, "operate", None)
    path = await _free_folder(bench, actor, name := name.removeprefix("user:"))

    def bring_back() -> None:
        try:
            shelves = [
                each for each in Path(bench.home.path(_REMOVED)).glob("*") if os.path.lexists(each / name)
            ]
            if not shelves:
                hint = "A git source comes back when you add its URL again."
                raise NotFound(f"No preset of yours named {name} was removed.", hint)
            os.renames(max(shelves, key=os.path.getmtime) / name, path)
        except OSError as error:
            raise refusal_for(error, path) from None

    await asyncio.to_thread(bring_back)
    bench.store.wake()
    return await find_preset(bench, actor, None, f"user:{name}")


async def _free_folder(bench: Workbench, actor: User, name: str) -> str:
    path = os.path.join(users_folder(bench), checked_name(name, "A preset"))
    is_taken = any(each.id == f"user:{name}" for each in await list_presets(bench, actor, None))
    if is_taken or await asyncio.to_thread(os.path.lexists, path):
        raise Refusal(
            f"You have a preset named {name}.", hint="Rename or remove that one, or choose another name."
        )
    return path
