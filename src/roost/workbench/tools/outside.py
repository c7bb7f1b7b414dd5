"""Who is calling, when it is an agent that roost didn't launch."""

from roost.model.access import steers
from roost.model.errors import NotFound
from roost.model.far_checkouts import far_checkout
from roost.model.records import User
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.projects.around import project_around
from roost.workbench.projects.find import project_named
from roost.workbench.references import find_session
from roost.workbench.tools.call import Caller


async def outside_caller(
    bench: Workbench,
    actor: User,
    project: str | None,
    folder: str | None,
    within: str | None,
    client: str,
    speaks_for: object = None,
) -> Caller:
    """It reaches one project: that of the session in whose shell it runs, the one named, or its folder's.

    A desktop app may start roost's tools in any folder, so there the session that it `speaks_for` tells.
    """
    stands_in, folder = folder, None if far_checkout(folder) else folder
    if within and bench.read.sessions.find(id=within):
        found = authorize_steering(bench, actor, find_session(bench, actor, within))
        return Caller(actor, found, within=within, folder=folder, client=client)
    if project:
        return Caller(actor, project_named(bench, actor, project), folder=folder, client=client)
    named = bench.read.sessions.find(id=speaks_for, deleted=False) if isinstance(speaks_for, str) else None
    if named and named.course.in_app and steers(actor, named):
        found = authorize_in(bench, actor, "see", named.project_id)
        return Caller(actor, found, folder=bench.read.worktrees.get(id=named.worktree_id).path, client=client)
    if stands_in and (around := await project_around(bench, actor, stands_in)):
        return Caller(actor, around, folder=folder, client=client)
    raise NotFound(
        f"{folder or 'This folder'} is in no project of roost's.",
        hint="The user can run `roost adopt` there.",
    )
