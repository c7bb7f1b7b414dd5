"""A session for an agent that the user started without roost."""

from roost.agents.registry import HARNESSES
from roost.model.activity import Status
from roost.model.options import Options
from roost.model.records import KeptEnvironment, Project, Session, User, new_id
from roost.places.registry import DEFAULT_PLACE
from roost.store.rows import UNNUMBERED
from roost.workbench.access import is_a_team
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_of
from roost.workbench.worktrees.choose import Choosing
from roost.workbench.worktrees.origin import find_origin
from roost.workbench.worktrees.wish import Wish


def harness_of(client: str) -> str | None:
    """By the name that it gave itself as an MCP client."""
    known = (h.facts for h in HARNESSES.values() if h.facts.mcp_client)
    return next((facts.name for facts in known if facts.mcp_client in client.lower()), None)


async def draft_outside_session(
    bench: Workbench, actor: User, project: Project, folder: str | None, client: str, title: str
) -> Session:
    """In the folder where it works, which becomes a worktree. The session is not stored yet."""
    origin = await find_origin(bench, actor, project.name, folder, [])
    has_folder = (origin.checkout or origin.within or not origin.repository) and not is_a_team(bench)
    if is_a_team(bench):
        wish = Wish(name=f"outside-{actor.name}")
    else:
        wish = Wish(here=bool(has_folder), name=None if has_folder else "outside", place=DEFAULT_PLACE)
    environment = {} if has_folder else await environment_of(bench, actor.id)
    async with bench.lock(project.id):
        worktree, _ = await Choosing(bench, actor, origin, wish, title, environment, []).choose()
    return Session(
        id=new_id(),
        number=UNNUMBERED,
        project_id=project.id,
        worktree_id=worktree.id,
        owner_id=actor.id,
        title=title,
        harness=harness_of(client),
        options=Options(),
        subfolder=origin.subfolder,
        environment=KeptEnvironment((), {}),
        status=Status("unknown"),
        created_at=bench.now(),
        updated_at=bench.now(),
        outside=True,
    )
