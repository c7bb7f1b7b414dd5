"""Harness health, live sessions and today's usage. Only `look_at_harnesses` runs any program."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from roost.agents.harness import HarnessFacts
from roost.agents.registry import adapter_of, command_setting, harness_names
from roost.model.health import Health, Look, Sighting, health_of, holdup_of
from roost.model.progress_settings import LOOK_MINUTES, SHOW_STATUS
from roost.model.records import Session, User
from roost.model.setting_types import Settings
from roost.workbench.access import authorize, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.harnesses.installed import Sought, seek_harnesses
from roost.workbench.usage.period import last_days
from roost.workbench.usage.totals import Total, total_of


@dataclass(frozen=True)
class Standing:
    facts: HarnessFacts
    health: Health
    version: str | None
    live: int


@dataclass(frozen=True)
class Status:
    harnesses: Sequence[Standing]
    looked_at: float | None
    is_look_due: bool
    live: Sequence[Session]
    today: Total
    silent: int  # agents' sessions that began today, and have reported no usage
    good_until: float  # when time alone will have changed it


async def status(bench: Workbench, actor: User) -> Status | None:
    """None while it is switched off."""
    authorize(actor, "see", None)
    settings = bench.settings.usable()
    if not settings[SHOW_STATUS]:
        return None
    projects, today = list(visible_projects(bench, actor)), last_days(bench, 1)
    used, silent = await bench.store.read_apart(
        lambda read: (
            total_of(read, "day", str(today.last), read.usage.shares(projects, today.start)),
            read.usage.count_silent(projects, today.start),
        )
    )
    now, look, live = bench.now(), bench.harness_looks.get(actor.id), bench.read.sessions.live(projects)
    stopped = (each for each in bench.read.sessions.in_need(projects) if each.status.ended)
    telling = [*live, *(each for each in stopped if holdup_of(each, now))]
    harnesses = _standings(look, [each for each in telling if each.owner_id == actor.id], now)
    due = _next_look(look, settings)
    moments = (today.end, due, *(each.health.resets_at or 0 for each in harnesses))
    good_until = min(moment for moment in moments if moment > now)
    return Status(harnesses, look.at if look else None, due <= now, live, used, silent, good_until)


async def look_at_harnesses(bench: Workbench, actor: User, *, again: bool) -> None:
    """If a look is due, or `again`. Those who ask during one share it."""
    authorize(actor, "see", None)
    before = bench.harness_looks.get(actor.id)
    async with bench.lock(f"harness look of {actor.id}"):
        settings, look = bench.settings.usable(), bench.harness_looks.get(actor.id)
        if settings[SHOW_STATUS] and (
            (again and look is before) or _next_look(look, settings) <= bench.now()
        ):
            sought = await seek_harnesses(bench, actor, probe=True)
            sightings = {each.facts.name: _sighting(each) for each in sought if each.path or each.is_expected}
            bench.harness_looks[actor.id] = Look(bench.now(), _commands(settings), sightings)
            bench.store.wake()  # for the other open pages


def _next_look(look: Look | None, settings: Settings) -> float:
    return look.at + settings[LOOK_MINUTES] * 60 if look and look.commands == _commands(settings) else 0


def _commands(settings: Settings) -> Hashable:
    return tuple((name, settings[command_setting(adapter_of(name))]) for name in harness_names(settings))


def _standings(look: Look | None, sessions: Sequence[Session], now: float) -> list[Standing]:
    sightings = look.sightings if look else {}

    def standing(name: str) -> Standing:
        facts, sighting = adapter_of(name).facts, sightings.get(name)
        its_own = [each for each in sessions if each.harness == name]
        health = health_of(sighting, its_own, facts.sign_in_hint, now)
        return Standing(facts, health, sighting.version if sighting else None, sum(s.live for s in its_own))

    names = dict.fromkeys([*sightings, *sorted(each.harness for each in sessions if each.harness)])
    return sorted(map(standing, names), key=lambda each: each.health.state == "missing")


def _sighting(sought: Sought) -> Sighting:
    facts, sign_in = sought.facts, sought.sign_in
    if not sought.path and sought.app and facts.app:
        detail = f"Its sessions open in {facts.app.title}. Your login shell doesn't find its command."
        return Sighting("app", detail, facts.install_hint or None)
    if not sought.path:
        return Sighting("missing", "Your login shell doesn't find it.", facts.install_hint or None)
    if sought.problem:
        return Sighting("silent", sought.problem.message, sought.problem.hint)
    if not sign_in or sign_in.signed_in is None:
        why = f": {sign_in.detail.removesuffix('.')}" if sign_in and sign_in.detail else ""
        return Sighting("installed", f"roost can't tell whether it is signed in{why}.", None, sought.version)
    said = f"{sign_in.detail[:1].upper()}{sign_in.detail[1:]}"
    if sign_in.signed_in:
        return Sighting("ready", f"{said}.", None, sought.version)
    detail = f"{said}, as seen from your login shell. An Agent or another shell may have a key."
    return Sighting("signed_out", detail, facts.sign_in_hint, sought.version)
