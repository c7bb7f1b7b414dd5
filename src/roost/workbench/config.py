"""Reading and changing the settings of a project, an organization or the instance."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.access import may
from roost.model.errors import Forbidden, Invalid
from roost.model.records import Organization, Project, User
from roost.model.setting_types import Setting, Value
from roost.store.queries import Queries
from roost.workbench.access import authorize, is_a_team
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.setup.ahead import tend_spares

Level: TypeAlias = Project | Organization | None  # None is the instance
# With one user, the instance's settings are that user's.
Source: TypeAlias = Literal["project", "organization", "instance", "user", "default"]


@dataclass(frozen=True)
class InForce:
    setting: Setting[Value]
    values: Mapping[Source, Value]  # of each level that has one, the winner first
    is_changeable: bool  # by the actor, at the level that was asked for

    @property
    def source(self) -> Source:
        return next(iter(self.values))


def list_settings(bench: Workbench, actor: User, level: Level) -> list[InForce]:
    layers = _layers_to_read(bench, actor, level)
    shown = (setting for setting in bench.settings.listed() if _may_read(actor, setting))
    return [_in_force(actor, setting, level, layers) for setting in shown]


def get_setting(bench: Workbench, actor: User, key: str, level: Level) -> InForce:
    layers, setting = _layers_to_read(bench, actor, level), bench.settings.named(key)
    if not _may_read(actor, setting):
        raise Forbidden(f"Only an operator may read {key}, which can hold a secret.", hint="Ask one of them.")
    return _in_force(actor, setting, level, layers)


async def set_setting(bench: Workbench, actor: User, key: str, value: Value, level: Level) -> InForce:
    await _change(bench, actor, key, value, level)
    return _in_force(actor, bench.settings.named(key), level, _layers(bench, level))


async def unset_setting(bench: Workbench, actor: User, key: str, level: Level) -> None:
    await _change(bench, actor, key, None, level)


async def _change(bench: Workbench, actor: User, key: str, value: Value | None, level: Level) -> None:
    """It works on a file with a mistake in it, or a key that is none: that is how to mend one."""
    authorize(actor, "manage" if level else "change", _project_of(level))
    if not may(actor, "operate", None) and not _may_change(actor, bench.settings.named(key), level):
        raise _operators_alone(bench.settings.named(key))
    async with bench.store.write() as db:
        if isinstance(level, Organization):
            db.organization_settings.put(level.id, key, _for_an_organization(bench, key, value))
        else:
            bench.settings.set(key, value, level.name if level else None)
        audit_change(bench, db, actor, key, value, level)
    bench.organization_settings.refresh()
    tend_spares(bench)


def audit_change(
    bench: Workbench, db: Queries, actor: User, key: str, value: Value | None, level: Level
) -> None:
    where = level.name if level else "the instance"
    if value is None:
        what = f"Unset {key} for {where}"
    elif (setting := bench.settings.named(key)).confidential:
        what = f"Set {key} for {where}"
    else:
        what = f"Set {key} to {setting.accept(value)!r} for {where}"
    audit(db, bench.now(), actor, "setting.changed", level or "instance", what)


def _for_an_organization(bench: Workbench, key: str, value: Value | None) -> Value | None:
    setting = bench.settings.named(key)
    if not setting.per_project:
        raise Invalid(f"{key} can't differ between organizations.", hint="Set it for the whole instance.")
    return None if value is None else setting.accept(value)


def _operators_alone(setting: Setting[Value]) -> Forbidden:
    if setting.delegated:
        return Forbidden(
            "Only an operator may change the settings of the whole instance.",
            hint="Set it for a project or for your organization.",
        )
    return Forbidden(f"Only an operator may change {setting.key}.", hint="Ask one of them.")


def _may_read(actor: User, setting: Setting[Value]) -> bool:
    return not setting.confidential or may(actor, "operate", None)


def _may_change(actor: User, setting: Setting[Value], level: Level) -> bool:
    is_delegated = setting.delegated and level is not None
    return may(actor, "manage" if is_delegated else "operate", _project_of(level))


def _project_of(level: Level) -> Project | None:
    return level if isinstance(level, Project) else None


def _layers_to_read(bench: Workbench, actor: User, level: Level) -> dict[Source, Mapping[str, Value]]:
    """Asked of no level, an operator reads the instance's, and anyone else their organization's."""
    authorize(actor, "see", _project_of(level))
    bench.settings.checked()
    if level is None and not may(actor, "operate", None):
        level = bench.read.organizations.get(id=actor.organization_id)
    return _layers(bench, level)


def _layers(bench: Workbench, level: Level) -> dict[Source, Mapping[str, Value]]:
    layers: dict[Source, Mapping[str, Value]] = {}
    if isinstance(level, Project):
        layers["project"] = bench.settings.chosen(level.name)
        layers["organization"] = bench.organization_settings.inherited_by(level.name)
    elif level:
        layers["organization"] = bench.organization_settings.of(level.id)
    layers["instance" if is_a_team(bench) else "user"] = bench.settings.chosen(None)
    return layers


def _in_force(
    actor: User, setting: Setting[Value], level: Level, layers: Mapping[Source, Mapping[str, Value]]
) -> InForce:
    values = {source: chosen[setting.key] for source, chosen in layers.items() if setting.key in chosen}
    return InForce(setting, {**values, "default": setting.default}, _may_change(actor, setting, level))
