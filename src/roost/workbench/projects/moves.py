"""Telling that a folder is a project which was somewhere else."""

import asyncio
import os
import shlex
from dataclasses import dataclass

from roost.git import refs
from roost.git.repository import Location
from roost.model.errors import Refusal
from roost.model.names import slug
from roost.model.records import Project, User
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import is_within, project_at, project_with_origin

_CHECKPOINTS = f"{refs.HIDDEN}checkpoints/"


@dataclass(frozen=True)
class Move:
    project: Project
    was: str
    now: str
    git_dirs: tuple[str, str] | None = None  # likewise, since one may lie elsewhere
    stand_in: Location | None = None  # another clone, which has none of its checkpoints

    def of(self, path: str) -> str:
        """Where that is now, if it has come along."""
        for old, new in filter(None, (self.git_dirs, (self.was, self.now))):
            if is_within(path, old) and _has_left(path, there := new + path.removeprefix(old)):
                return there if os.path.isdir(there) else path
        return path


def _has_left(old: str, new: str) -> bool:
    """It may have left a link behind."""
    return old != new and (not os.path.isdir(old) or os.path.realpath(old) == new)


async def require_no_move(bench: Workbench, actor: User, location: Location | None) -> None:
    """Or a launch there would start a second project, or a second history of the same one."""
    if not location or bench.read.repositories.find(git_dir=location.git_dir):
        return
    if move := await _by_its_checkpoints(bench, actor, location):
        raise Refusal(
            f"The project {move.project.name} has moved from {move.was} to {move.now}.",
            hint=f"Run `roost adopt {shlex.quote(move.now)}` to reconnect it and its worktrees.",
        )


async def find_move(
    bench: Workbench, actor: User, folder: str, location: Location | None, name: str | None
) -> Move | None:
    """Without checkpoints to know it by, it takes the `name` of a project whose folder is gone."""
    if location and (move := await _by_its_checkpoints(bench, actor, location)):
        return move if not name or _is_named(move.project, name) else None
    projects = visible_projects(bench, actor).values()
    project = next((each for each in projects if name and _is_named(each, name)), None)
    if not project or project_at(bench, actor, folder, location) not in (None, project):
        return None
    repository = bench.read.repositories.find(project_id=project.id)
    top = _top_of(location) if location and repository else folder
    is_roosts = repository and not repository.user_checkout
    if is_roosts or not await asyncio.to_thread(_has_left, project.path, top):
        return None
    if not repository or (location and location.git_dir == repository.git_dir):
        return Move(project, project.path, top)
    is_a_clone = location and location.origin and project_with_origin(bench, [project], location.origin)
    if not location or (bench.read.worktrees.find(project_id=project.id, state="ready") and not is_a_clone):
        raise Refusal(
            f"{top} is not the repository of {project.name}, nor a clone of its origin.",
            hint="Name the folder that it has moved to, or choose another --name.",
        )
    return Move(project, project.path, top, (repository.git_dir, location.git_dir), stand_in=location)


async def _by_its_checkpoints(bench: Workbench, actor: User, location: Location) -> Move | None:
    """Their refs have checkouts' ids in them, and no clone gets those. A copy counts once it is alone."""
    known, here = bench.read.checkouts.git_dirs(), location.git_dir
    if not (lost := await asyncio.to_thread(lambda: {each for each in known if _has_left(each, here)})):
        return None
    pinned = await asyncio.to_thread(refs.pinned, here, _CHECKPOINTS)
    for key in {ref.removeprefix(_CHECKPOINTS).partition("/")[0] for ref in pinned}:
        if not (checkout := bench.read.checkouts.find(id=key)) or checkout.git_dir not in lost:
            continue
        repository = bench.read.repositories.get(id=checkout.repository_id)
        project = visible_projects(bench, actor).get(repository.project_id)
        if repository.git_dir == checkout.git_dir:
            old_top = repository.user_checkout
        else:  # another clone of the user's
            old_top = checkout.git_dir.removesuffix("/.git")
        if project and old_top:
            return Move(project, old_top, _top_of(location), (checkout.git_dir, here))
    return None


def _is_named(project: Project, name: str) -> bool:
    return project.name.casefold() in (name.casefold(), slug(name).casefold())


def _top_of(location: Location) -> str:
    return location.main_checkout or location.top
