"""The project that a folder is in."""

from roost.model.errors import Invalid
from roost.model.far_checkouts import far_checkout
from roost.model.records import Project, User
from roost.workbench.access import owns_the_machine, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.projects.adopt import adopt_folder, look_at
from roost.workbench.projects.by_remote import found_or_adopted, project_of
from roost.workbench.projects.find import is_within, project_at, project_named
from roost.workbench.worktrees.find import worktree_around


async def project_around(bench: Workbench, actor: User, folder: str) -> Project | None:
    if far := far_checkout(folder):
        return project_of(bench, actor, far)
    if (within := worktree_around(bench, actor, folder)) and not within.borrowed:
        return bench.read.projects.get(id=within.project_id)
    if not owns_the_machine(actor):
        return None
    folder, location = await look_at(actor, folder)
    if project := project_at(bench, actor, folder, location):
        return project
    if within:
        return bench.read.projects.get(id=within.project_id)
    above = (each for each in visible_projects(bench, actor).values() if is_within(folder, each.path))
    return None if location else max(above, key=lambda project: len(project.path), default=None)


async def project_meant(bench: Workbench, actor: User, name: str | None, folder: str | None) -> Project:
    """The one that is named, or else the folder's. A checkout is adopted for this."""
    if name:
        return project_named(bench, actor, name)
    if far := far_checkout(folder):
        return (await found_or_adopted(bench, actor, far)).project
    if folder and (project := await project_around(bench, actor, folder)):
        return project
    if folder and owns_the_machine(actor) and (location := (await look_at(actor, folder))[1]):
        return (await adopt_folder(bench, actor, folder, location)).project
    raise Invalid("This folder is in no project.", hint="Name one with --project, or run `roost adopt` here.")
