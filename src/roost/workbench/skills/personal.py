"""Adding and removing the user's own skills. Neither loses a file."""

import asyncio
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from roost.model.errors import Invalid, NotFound, Refusal, refusal_for
from roost.model.records import User
from roost.model.skills import FILE_NAME
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.skills.finding import examined, on_shelf, personal_shelf
from roost.workbench.skills.shelves import OnDisk
from roost.workbench.worktrees.find import worktree_around

_LOCK = "personal skills"


@dataclass(frozen=True)
class Moved:
    name: str
    folder: str  # where its files are now


async def add_skill(bench: Workbench, actor: User, path: str) -> Moved:
    """Copy the skill whose folder or `SKILL.md` this is."""
    authorize(actor, "use_machine", None)
    folder = await asyncio.to_thread(_folder_meant, path)
    if (worktree := worktree_around(bench, actor, folder)) and not worktree.borrowed:
        raise Refusal(f"{folder} is in the worktree {worktree.name}.", hint="Copy it out, and add the copy.")
    async with bench.lock(_LOCK):
        return await asyncio.to_thread(_copy, folder, personal_shelf(bench))


async def remove_skill(bench: Workbench, actor: User, name: str) -> Moved:
    """Its folder is put aside, so it can be added again."""
    authorize(actor, "use_machine", None)
    async with bench.lock(_LOCK):
        return await asyncio.to_thread(
            _put_aside, name, personal_shelf(bench), bench.home.path("removed-skills")
        )


def _folder_meant(path: str) -> str:
    if "\0" in path or not path.startswith(("/", "~/")):
        raise Invalid(f"{path!r} is not a whole path.", hint="Give one that starts with / or ~/.")
    return os.path.realpath(os.path.expanduser(path.removesuffix(f"/{FILE_NAME}")))


def _copy(folder: str, shelf: OnDisk) -> Moved:
    if not os.path.isdir(folder):
        raise NotFound(f"There is no folder {folder}.", hint=f"Name one that has a {FILE_NAME}.")
    parent, source = os.path.split(folder)
    found = examined(OnDisk(parent, top=folder), source, "personal")
    if found.problem:
        raise found.problem
    name = found.heading.name
    if any(name in (each.folder, each.heading.name) for each in on_shelf(shelf, "personal")):
        raise Refusal(f"You have a skill named {name}.", hint=f"Run `roost skills rm {name}` first.")
    try:
        os.makedirs(shelf.folder, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=shelf.folder, prefix=".") as draft:  # no launch sees half of it
            for path, content in found.read().files.items():
                file = Path(draft, name, path)
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)
            os.rename(Path(draft, name), added := os.path.join(shelf.folder, name))
    except OSError as error:
        raise refusal_for(error, shelf.folder) from None
    return Moved(name, added)


def _put_aside(name: str, shelf: OnDisk, aside: str) -> Moved:
    skills = [each for each in on_shelf(shelf, "personal") if each.folder]
    named = [each for each in skills if each.folder == name] or [
        each for each in skills if each.heading.name == name
    ]
    if not named:
        raise NotFound(
            f"You have no personal skill named {name}.",
            hint="See `roost skills`. To remove any other kind, delete its folder.",
        )
    folder = os.path.join(shelf.folder, named[0].folder)
    try:
        if os.path.islink(folder):
            kept = os.path.realpath(folder)
            os.unlink(folder)
        else:
            os.makedirs(aside, exist_ok=True)
            os.rename(folder, kept := tempfile.mkdtemp(dir=aside, prefix=f"{named[0].folder}-"))
    except OSError as error:
        raise refusal_for(error, folder) from None
    return Moved(name, kept)
