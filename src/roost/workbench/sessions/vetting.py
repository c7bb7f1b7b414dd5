"""What a launch settles with its harness, in the place where that will run."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from roost.agents.harness import Harness, HarnessFacts
from roost.model.access import LOCAL_USER_ID
from roost.model.options import Options
from roost.model.records import Project
from roost.workbench.accounts.signing_in import if_signed_out
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.preflight import preflight
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.homes.lodger import Lodger
from roost.workbench.processes.environment import in_place
from roost.workbench.worktrees.workspace import Workspace


@dataclass(frozen=True)
class Vetting:
    bench: Workbench
    project: Project
    harness: Harness
    options: Options
    callers: Mapping[str, str]
    variables: Mapping[str, str]  # an Agent's
    wants_servers: bool
    is_idle: bool = False  # it starts in a terminal, with no message

    async def carry_out(
        self, workspace: Workspace | None, folder: str, notices: list[str]
    ) -> tuple[Options, tuple[str, ...] | None]:
        """The options that it can have, and its MCP servers if they are wanted and it tells.

        With no workspace, on the host.
        """
        place = workspace.place if workspace else self.bench.host
        environment = in_place(self.bench, self.project, place, self.callers, self.variables)
        if workspace:
            lodger = Lodger(self.bench, workspace, self.harness, self.options, self.callers, self.variables)
            environment = await lodger.move_in(environment, notices)
        settings = self.bench.settings.checked(self.project.name)
        around = await surroundings_for(
            self.harness, place.steward, settings, folder, environment, self.bench.masks.of_all
        )
        owner_id = workspace.worktree.owner_id if workspace else LOCAL_USER_ID
        refusal = if_signed_out(owner_id, self.harness.facts, fenced=not place.local, is_idle=self.is_idle)
        options = await preflight(self.harness, around, self.options, notices, refusal)
        servers = await self.harness.mcp_servers(around, options) if self.wants_servers else None
        return options, None if servers is None else tuple(servers)


def tell_of_the_sandbox(bench: Workbench, facts: HarnessFacts, notices: list[str]) -> None:
    """Once in a home's life."""
    with suppress(OSError):
        Path(bench.home.path("told-of-sandbox")).touch(exist_ok=False)
        if facts.asks_permission:
            notices.append("To let an agent work without approval prompts, fence it in: --place sandbox.")
        else:
            notices.append(f"{facts.title} asks for no permission. To fence it in, use --place sandbox.")
