"""Where a launch comes from: its project, and the user's checkout of it."""

import asyncio
from dataclasses import dataclass, replace

from roost.git.repository import Location, locate
from roost.model.errors import Invalid
from roost.model.far_checkouts import FarCheckout, far_checkout
from roost.model.records import Project, Repository, User, Worktree
from roost.model.remotes import without_credentials
from roost.workbench.access import authorize, owns_the_machine
from roost.workbench.bench import Workbench
from roost.workbench.projects.absences import missing_folder
from roost.workbench.projects.adopt import adopt_folder, look_at
from roost.workbench.projects.by_remote import found_or_adopted
from roost.workbench.projects.find import project_at, project_named, project_with_origin
from roost.workbench.projects.moves import require_no_move
from roost.workbench.repos.members import top_of
from roost.workbench.worktrees.find import worktree_around


@dataclass(frozen=True)
class Origin:
    project: Project
    repository: Repository | None  # None for a plain folder
    checkout: Location | None  # the user's; None for a clone of roost's own too
    subfolder: str = ""
    within: Worktree | None = None  # the worktree of roost's own that the launch was made in
    folder: str | None = None  # a plain folder to work in, other than the project's own
    far: FarCheckout | None = None  # where the user stands, if that is on another machine

    @property
    def git_dir(self) -> str:
        assert self.repository
        return self.checkout.git_dir if self.checkout else self.repository.git_dir


async def find_origin(
    bench: Workbench, actor: User, project_name: str | None, folder: str | None, notices: list[str]
) -> Origin:
    """Adopts `folder` if no project is named and it isn't one."""
    named = project_named(bench, actor, project_name) if project_name else None
    if named:
        authorize(actor, "change", named)
    if far := far_checkout(folder):
        return await _from_another_machine(bench, actor, named, far, notices)
    if not folder:
        if not named:
            raise Invalid("A launch needs a project or a folder.", hint="Name a project with --project.")
        return await _from_afar(bench, named)

    within = worktree_around(bench, actor, folder)
    if within and within.parent_id and not within.borrowed:
        within = top_of(bench.read, within)
        if named and named.id != within.project_id:
            return await _from_afar(bench, named)
    if within and named and named.id != within.project_id and not bench.place_kind(within.place).local:
        return await _from_afar(bench, named)  # a repository in there is an agent's, and so are its settings
    if within and not within.borrowed and (not named or named.id == within.project_id):
        origin = await _from_afar(bench, bench.read.projects.get(id=within.project_id))
        subfolder = folder.removeprefix(within.path).strip("/")
        return Origin(origin.project, origin.repository, origin.checkout, subfolder, within)

    if named and not owns_the_machine(actor):
        return await _from_afar(bench, named)
    folder, location = await look_at(actor, folder)
    project = project_at(bench, actor, folder, location)
    if named and project != named:
        return await _from_afar(bench, named)
    if project:
        await require_no_move(bench, actor, location)
    else:
        adopted = await adopt_folder(bench, actor, folder, location)
        project = adopted.project
        if adopted.new:
            notices.append(f"Adopted {project.path} as the project {project.name}.")
    authorize(actor, "change", project)
    origin = origin_at(bench, project, location)
    if project.shared_with and location and origin.repository and not origin.repository.user_checkout:
        # Or its colleagues would reach this checkout's commits and, by setup.copy, its untracked files.
        notices.append(f"{project.name} is shared, so work starts from origin and not from {location.top}.")
        far = FarCheckout(location.origin or "", location.branch or "", location.subfolder)
        return replace(origin, checkout=None, far=far)
    return origin


def origin_at(bench: Workbench, project: Project, location: Location | None) -> Origin:
    return Origin(project, _repository(bench, project), location, location.subfolder if location else "")


async def _from_another_machine(
    bench: Workbench, actor: User, named: Project | None, far: FarCheckout, notices: list[str]
) -> Origin:
    if named and not project_with_origin(bench, [named], far.url):
        return await _from_afar(bench, named)
    if not named:
        adopted = await found_or_adopted(bench, actor, far)
        authorize(actor, "change", named := adopted.project)
        if adopted.new:
            notices.append(f"Adopted {without_credentials(far.url)} as the project {named.name}.")
    return replace(await _from_afar(bench, named), subfolder=far.subfolder, far=far)


async def _from_afar(bench: Workbench, project: Project) -> Origin:
    repository = _repository(bench, project)
    if missing := await asyncio.to_thread(missing_folder, project):
        raise missing
    if not repository or not repository.user_checkout:
        return Origin(project, repository, None)
    return Origin(project, repository, await asyncio.to_thread(locate, repository.user_checkout))


def _repository(bench: Workbench, project: Project) -> Repository | None:
    return next(iter(bench.read.repositories.of(project.id)), None)
