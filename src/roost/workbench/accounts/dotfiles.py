"""The files that a person has uploaded for the homes of their workspaces."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from roost.model.checkouts import CarriedFile
from roost.model.dotfiles import Dotfile, below_home, is_among, require_room, stays_at_home
from roost.model.errors import Invalid, NotFound
from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench


async def add_dotfiles(
    bench: Workbench, actor: User, files: Sequence[CarriedFile], replacing: Sequence[str]
) -> None:
    """All or none. What was stored in the folders of `replacing` goes."""
    authorize(actor, "change", None)
    require_room(max(len(files), len(replacing)), sum(len(file.content) for file in files))
    new = {(path := below_home(f.path)): Dotfile(actor.id, path, f.content, f.executable) for f in files}
    if barred := next(filter(stays_at_home, new), None):
        raise Invalid(
            f"{barred} may hold a login, so no workspace gets it.",
            hint="Leave it out, and connect that account with `roost account`.",
        )
    gone = [*map(below_home, replacing), *new]
    async with bench.store.write() as db:
        stored = db.dotfiles.of(actor.id)
        after = {each.path: each for each in stored if not is_among(each.path, gone)} | new
        require_room(len(after), sum(len(each.content) for each in after.values()))
        folders = {str(folder) for path in after for folder in PurePosixPath(path).parents}
        if clash := min(folders & after.keys(), default=None):
            raise Invalid(f"{clash} would be both a file and a folder.", hint="Remove the old one first.")
        for each in stored:
            if after.get(each.path) is not each:
                db.dotfiles.remove(each)
        for each in new.values():
            db.dotfiles.add(each)


async def remove_dotfiles(bench: Workbench, actor: User, path: str) -> None:
    """A file, or all in a folder."""
    authorize(actor, "change", None)
    name = below_home(path)
    async with bench.store.write() as db:
        if not (named := [each for each in db.dotfiles.of(actor.id) if is_among(each.path, [name])]):
            raise NotFound(f"You have uploaded no {name}.", hint="`roost account dotfiles` lists yours.")
        for each in named:
            db.dotfiles.remove(each)
