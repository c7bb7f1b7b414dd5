"""Turning autopilot on and off."""

from collections.abc import Iterator, Mapping

from roost.agents.registry import HARNESSES, harness_named
from roost.model.autopilot import Engagement
from roost.model.autopilot_settings import (
    AGENT,
    DAY_DOLLARS,
    DAY_TOKENS,
    HARNESS_SEATS,
    IS_ON,
    SEATS,
    TASK_DOLLARS,
    TASK_TOKENS,
)
from roost.model.errors import Refusal
from roost.model.minding_settings import AT_LIMIT, FALLBACK, fallback_names
from roost.model.options import Options
from roost.model.records import Project, User
from roost.model.seats import seats_by_harness
from roost.model.text import listed
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench
from roost.workbench.config import audit_change, set_setting
from roost.workbench.events import announce
from roost.workbench.minding.quotas import quota_named
from roost.workbench.processes.environment import environment_of, kept_part, login_environment
from roost.workbench.profiles import agent_named
from roost.workbench.sessions.vetting_ahead import vet_ahead
from roost.workbench.trust.in_force import in_force


async def turn_on(
    bench: Workbench,
    actor: User,
    project: Project,
    agent: str | None,
    seats: int | None,
    environment: Mapping[str, str] | None,
) -> list[str]:
    """Again, it takes the new environment, and tries what could not be started. Returns notices."""
    authorize(actor, "manage", project)
    bench.settings.checked(project.name)
    if agent:
        agent_named(bench, actor, agent)
    if seats is not None:
        authorize(actor, "operate", None)
        await set_setting(bench, actor, SEATS.key, seats, None)
    if agent:
        await set_setting(bench, actor, AGENT.key, agent, project)
    notices = await _what_may_spoil_the_night(bench, actor, project, environment or {})
    async with bench.store.write() as db:
        if environment:
            bench.autopilot_environments[project.id] = environment
            db.engagements.put(Engagement(project.id, kept_part(environment)))
        for attempt in db.attempts.failed([project.id]):
            db.attempts.remove(attempt)
        bench.settings.set(IS_ON.key, True, project.name)
        audit_change(bench, db, actor, IS_ON.key, True, project)
        announce(db, bench.now(), actor, "autopilot.on", project)
    return notices


async def turn_off(bench: Workbench, actor: User, project: Project) -> None:
    """Agents that are at work go on."""
    authorize(actor, "manage", project)
    async with bench.store.write() as db:
        bench.settings.set(IS_ON.key, False, project.name)
        audit_change(bench, db, actor, IS_ON.key, False, project)
        announce(db, bench.now(), actor, "autopilot.off", project)


def _mistaken_names(bench: Workbench, actor: User, project: Project) -> Iterator[str]:
    """A setting can't check them, since Agents and harnesses come and go."""
    settings = bench.settings.usable(project.name)
    if settings[AT_LIMIT] == "fallback" and not fallback_names(settings):
        yield f"A usage limit will stop the work, since {FALLBACK.key} names nobody to move to."
    for name in fallback_names(settings):
        try:
            quota_named(bench, actor.id, name)
        except Refusal as refusal:
            yield f"The fallback {name} can't take over. {refusal.message}"
    for name in seats_by_harness(settings[HARNESS_SEATS]):
        try:
            harness_named(name, settings)
        except Refusal as refusal:
            yield f"The limit for {name} in {HARNESS_SEATS.key} does nothing. {refusal.message}"


async def _what_may_spoil_the_night(
    bench: Workbench, actor: User, project: Project, environment: Mapping[str, str]
) -> list[str]:
    notices = list(_mistaken_names(bench, actor, project))
    settings = bench.settings.usable(project.name)
    if agent := settings[AGENT]:
        try:
            theirs = await environment_of(bench, actor.id, environment)
            await vet_ahead(bench, actor, project, agent, theirs, options=Options())
        except Refusal as refusal:
            notices.append(f"Tasks can't start with {agent}. {refusal.message} {refusal.hint}")
    for dollars, tokens in ((TASK_DOLLARS, TASK_TOKENS), (DAY_DOLLARS, DAY_TOKENS)):
        if settings[dollars] and not settings[tokens]:
            notices.append(
                f"{dollars.key} may be overshot: some harnesses tell a cost only after a turn, or never. "
                f"Set {tokens.key} too."
            )
    if reason := in_force(bench, project).reason:
        notices.append(f"What agents claim will go unchecked. {reason}")
    keys = {
        name for each in HARNESSES.values() for name in each.facts.provider_variables if name in environment
    }
    keys -= {*kept_part(environment).values, *(each.name for each in bench.read.variables.of(project.id))}
    if keys and (fleeting := sorted(keys - set(await login_environment(bench)))):
        notices.append(
            f"Only this shell has {listed(fleeting)}, so tasks would wait for you after a restart of the "
            "server. `roost secret set` keeps a key for the project."
        )
    return notices
