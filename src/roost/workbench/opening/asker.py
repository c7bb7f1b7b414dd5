"""The desk of whoever made a request."""

from collections.abc import Mapping

from roost.model.records import User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.opening.desk import Desk
from roost.workbench.processes.environment import login_environment


async def desk_of(bench: Workbench, actor: User, environment: Mapping[str, str] | None) -> Desk:
    """A command sends its environment, and a browser has none."""
    authorize(actor, "use_machine", None)
    settings = bench.settings.usable()
    if environment:
        return Desk(environment, settings)
    return Desk.behind_a_browser(await login_environment(bench), settings)
