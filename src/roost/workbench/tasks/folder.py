"""The folder that a task names for its work."""

import asyncio
import os

from roost.model.errors import NotFound, Refusal
from roost.model.records import Project, User
from roost.model.tasks import Task
from roost.workbench.bench import Workbench
from roost.workbench.projects.adopt import look_at
from roost.workbench.repos.members import top_of
from roost.workbench.worktrees.find import worktree_around
from roost.workbench.worktrees.origin import Origin, find_origin


async def in_its_folder(bench: Workbench, actor: User, project: Project, task: Task) -> Origin:
    """The session stays the task's project's, wherever the folder is."""
    path = os.path.join(project.path, os.path.expanduser(task.details.folder or ""))  # noqa: ASYNC240 - no I/O
    real = await asyncio.to_thread(os.path.realpath, path)
    if (within := worktree_around(bench, actor, real)) and not bench.place_kind(within.place).local:
        if top_of(bench.read, within).project_id == project.id:
            return await find_origin(bench, actor, project.name, real, [])
        raise Refusal(
            f"The folder of {task.key} is in the {within.place} of another project.",
            hint=f"Change it with `roost task edit {task.key} --folder PATH`.",
        )
    try:
        folder, location = await look_at(actor, path)
    except NotFound:
        raise Refusal(
            f"The folder of {task.key} is not there: {path}.",
            hint=f"Make it, or change it with `roost task edit {task.key} --folder PATH`.",
        ) from None
    if within and not within.borrowed and top_of(bench.read, within).project_id == project.id:
        return await find_origin(bench, actor, project.name, folder, [])
    repository = next(iter(bench.read.repositories.of(project.id)), None)
    if not location or not repository:
        return Origin(project, None, None, folder=folder)
    return Origin(project, repository, location, location.subfolder)
