"""Which project a conversation's folder belongs to, and where the conversation can go on."""

import asyncio
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from roost.model.errors import Refusal
from roost.model.records import Project, User, Worktree
from roost.model.tasks import Task
from roost.places.registry import DEFAULT_PLACE
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import login_environment
from roost.workbench.projects.adopt import look_at
from roost.workbench.projects.find import is_within, project_at
from roost.workbench.repos.members import top_of
from roost.workbench.tasks.folder import in_its_folder
from roost.workbench.worktrees.choose import Choosing
from roost.workbench.worktrees.find import worktree_around
from roost.workbench.worktrees.origin import Origin, find_origin
from roost.workbench.worktrees.wish import Wish


async def project_of(bench: Workbench, actor: User, folder: str) -> Project | None:
    """`folder` is a real path, and may be gone. Git is asked only where the path doesn't tell."""
    within = worktree_around(bench, actor, folder)
    if within and not within.borrowed:
        return bench.read.projects.get(id=top_of(bench.read, within).project_id)
    around = [each for each in visible_projects(bench, actor).values() if is_within(folder, each.path)]
    nearest = max(around, key=lambda project: len(project.path), default=None)
    top = await asyncio.to_thread(_checkout_around, folder)
    if top and not (nearest and is_within(nearest.path, top)):  # a linked worktree, or another clone
        with suppress(Refusal):
            return project_at(bench, actor, *await look_at(actor, top))
    return nearest or (bench.read.projects.get(id=within.project_id) if within else None)


async def origin_in(bench: Workbench, actor: User, project: Project, folder: str) -> Origin:
    """For a folder that exists. The session is the project's, wherever that is."""
    if await project_of(bench, actor, folder) != project:
        return Origin(project, None, None, folder=folder)
    origin = await find_origin(bench, actor, project.name, folder, [])
    if origin.repository or origin.within:
        return origin
    if not is_within(folder, project.path):
        return replace(origin, folder=folder)
    return replace(origin, subfolder=folder.removeprefix(project.path).strip("/"))


async def origin_instead(bench: Workbench, actor: User, project: Project, task: Task | None) -> Origin:
    """For a folder that is gone: the task's own or its worktree, and else the project's."""
    if task and task.details.folder:
        return await in_its_folder(bench, actor, project, task)
    origin = await find_origin(bench, actor, project.name, None, [])
    name = task.key.lower() if task else None
    own = next((each for each in bench.read.worktrees.ready([project.id]) if each.name == name), None)
    return replace(origin, within=own, subfolder="")


async def worktree_at(bench: Workbench, actor: User, origin: Origin, title: str) -> Worktree:
    """A clone of roost's own has no folder of the user's, so it gets a new worktree."""
    has_folder = bool(origin.checkout or origin.within or not origin.repository)
    wish = Wish(here=has_folder, place=origin.within.place if origin.within else DEFAULT_PLACE)
    environment = {} if has_folder else await login_environment(bench)
    async with bench.lock(origin.project.id):
        return (await Choosing(bench, actor, origin, wish, title, environment, []).choose())[0]


def _checkout_around(folder: str) -> str | None:
    path = Path(folder)
    return next((str(each) for each in (path, *path.parents) if os.path.exists(each / ".git")), None)
