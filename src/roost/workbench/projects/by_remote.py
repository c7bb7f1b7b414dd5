"""The project of a checkout on another machine, of which the server knows only the remote."""

from roost.model.far_checkouts import FarCheckout
from roost.model.records import Project, User
from roost.workbench.access import visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_of
from roost.workbench.projects.adopt import Adopted, adopt
from roost.workbench.projects.find import project_with_origin


def project_of(bench: Workbench, actor: User, checkout: FarCheckout) -> Project | None:
    return project_with_origin(bench, visible_projects(bench, actor).values(), checkout.url)


async def found_or_adopted(bench: Workbench, actor: User, checkout: FarCheckout) -> Adopted:
    if project := project_of(bench, actor, checkout):
        return Adopted(project, new=False)
    return await adopt(bench, actor, checkout.url, environment=await environment_of(bench, actor.id))
