"""Which harnesses a launch from the web app would find: it has the login shell's environment."""

import asyncio
from dataclasses import dataclass, replace

from roost.agents.harness import Harness, HarnessFacts, SignIn
from roost.agents.registry import HARNESSES, adapter_of, command_setting, configured_agents, harness_names
from roost.model.errors import NotFound, Refusal
from roost.model.options import Options
from roost.model.profiles import DEFAULT
from roost.model.records import User
from roost.model.text import listed
from roost.workbench.access import authorize, owns_the_machine
from roost.workbench.accounts.signing_in import accounts_for, no_account
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.surroundings import surroundings_for
from roost.workbench.opening.apps import find_app
from roost.workbench.opening.desk import Desk
from roost.workbench.processes.environment import login_environment


@dataclass(frozen=True)
class Sought:
    facts: HarnessFacts
    setting: str  # the key of its command
    command: str
    is_expected: bool  # False: one of the many ACP agents that roost knows of, with no setting of the user's
    path: str | None = None
    version: str | None = None
    sign_in: SignIn | None = None
    problem: Refusal | None = None
    app: str | None = None  # where its desktop app is

    @property
    def is_connected(self) -> bool:
        return bool(self.sign_in and self.sign_in.signed_in)


async def seek_harnesses(bench: Workbench, actor: User, *, probe: bool) -> list[Sought]:
    """Only with `probe` is any of them run, for its version and sign-in."""
    authorize(actor, "see", None)
    settings, steward = bench.settings.usable(), bench.host.steward
    expected = {*HARNESSES, *configured_agents(settings)}
    harnesses = [each for each in map(adapter_of, harness_names(settings)) if each.facts.real]
    if not owns_the_machine(actor):
        return [_in_a_workspace(bench, actor, each) for each in harnesses if each.facts.name in expected]
    environment = await login_environment(bench)

    desk = Desk.behind_a_browser(environment, settings)

    async def seek(harness: Harness) -> Sought:
        setting = command_setting(harness)
        sought = Sought(harness.facts, setting.key, settings[setting], harness.facts.name in expected)
        sought = replace(sought, app=await find_app(desk, harness.facts.app))
        try:
            around = await surroundings_for(harness, steward, settings, "/", environment, bench.masks.of_all)
            sought = replace(sought, path=around.program[0])
            if not probe:
                return sought
            version, sign_in = await asyncio.gather(
                harness.version(around), harness.sign_in(around, Options())
            )
        except Refusal as refusal:
            # A project's image may have it.
            if not sought.path and (there := _in_a_workspace(bench, actor, harness)).is_connected:
                return there
            return replace(sought, problem=refusal)
        return replace(sought, version=version, sign_in=sign_in)

    return await asyncio.gather(*map(seek, harnesses))


def _in_a_workspace(bench: Workbench, actor: User, harness: Harness) -> Sought:
    """Only a launch finds out whether it is there. Until then it goes by the person's accounts."""
    facts, setting = harness.facts, command_setting(harness)
    command, accounts = bench.settings.usable()[setting], accounts_for(bench, actor.id, facts, ())
    sign_in = SignIn(None, "")
    if facts.accounts.one_of:
        sign_in = SignIn(True, f"with {listed(accounts)}") if accounts else SignIn(False, "not signed in")
    facts = replace(facts, sign_in_hint=no_account(facts).hint)
    return Sought(facts, setting.key, command, True, path=command, sign_in=sign_in)


async def usual_agent(bench: Workbench, actor: User, *, apps: bool = False) -> str:
    """For a start that names none: the default Agent, or else the first harness that is installed.

    With `apps`, a desktop app is the last resort.
    """
    if bench.read.profiles.find(owner_id=actor.id, is_default=True):
        return DEFAULT
    found = await seek_harnesses(bench, actor, probe=False)
    for sought in sorted(found, key=lambda each: (not each.path, not each.is_connected)):
        if sought.path or (apps and sought.app):
            return sought.facts.name
    raise NotFound(
        "No harness is named, and none was found.", hint="Name one with --with; `roost doctor` lists them."
    )
