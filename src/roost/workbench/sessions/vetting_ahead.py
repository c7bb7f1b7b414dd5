"""Finding out before a launch that its agent is missing or signed out."""

from collections.abc import Mapping

from roost.agents.registry import adapter_of
from roost.model.options import Options
from roost.model.records import Project, User
from roost.model.workspace_settings import PLACE
from roost.workbench.access import is_a_team
from roost.workbench.bench import Workbench
from roost.workbench.profiles import agent_named
from roost.workbench.sessions.vetting import Vetting


async def vet_ahead(
    bench: Workbench,
    actor: User,
    project: Project,
    agent: str,
    environment: Mapping[str, str],
    *,
    options: Options,
    place: str | None = None,
    folder: str | None = None,
) -> None:
    """Refuses as the launch would. Only the host can be asked: any other place needs a worktree first."""
    if is_a_team(bench) or not bench.place_kind(place or bench.settings.checked(project.name)[PLACE]).local:
        return
    harness, profile = agent_named(bench, actor, agent)
    options, variables = (profile.under(options), profile.variables) if profile else (options, {})
    vetting = Vetting(bench, project, adapter_of(harness), options, environment, variables, False)
    await vetting.carry_out(None, folder or project.path, [])
