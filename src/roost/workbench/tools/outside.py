"""Who is calling, when it is an agent that roost didn't launch."""

from roost.model.errors import NotFound
from roost.model.records import User
from roost.workbench.bench import Workbench
from roost.workbench.projects.around import project_around
from roost.workbench.projects.find import project_named
from roost.workbench.references import find_session
from roost.workbench.tools.call import Caller


async def outside_caller(
    bench: Workbench, actor: User, project: str | None, folder: str | None, within: str | None, client: str
) -> Caller:
    """It reaches one project: that of the session in whose shell it runs, the one named, or its folder's."""
    if within and bench.read.sessions.find(id=within):
        found = bench.read.projects.get(id=find_session(bench, actor, within).project_id)
        return Caller(actor, found, within=within, folder=folder, client=client)
    if project:
        return Caller(actor, project_named(bench, actor, project), folder=folder, client=client)
    if folder and (around := await project_around(bench, actor, folder)):
        return Caller(actor, around, folder=folder, client=client)
    raise NotFound(
        f"{folder or 'This folder'} is in no project of roost's.",
        hint="The user can run `roost adopt` there.",
    )
