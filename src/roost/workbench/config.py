"""Reading and changing settings."""

from dataclasses import dataclass
from typing import Literal

from roost.model.records import Project, User
from roost.model.settings import Setting, Value
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench


@dataclass(frozen=True)
class InForce:
    setting: Setting[Value]
    value: Value
    source: Literal["default", "user", "project"]


def list_settings(bench: Workbench, actor: User, project: Project | None) -> list[InForce]:
    authorize(actor, "see", project)
    bench.settings.checked()
    return [_in_force(bench, setting, project) for setting in bench.settings.listed()]


def get_setting(bench: Workbench, actor: User, key: str, project: Project | None) -> InForce:
    authorize(actor, "see", project)
    bench.settings.checked()
    return _in_force(bench, bench.settings.named(key), project)


def set_setting(bench: Workbench, actor: User, key: str, value: Value, project: Project | None) -> InForce:
    _change(bench, actor, key, value, project)
    return _in_force(bench, bench.settings.named(key), project)


def unset_setting(bench: Workbench, actor: User, key: str, project: Project | None) -> None:
    _change(bench, actor, key, None, project)


def _change(bench: Workbench, actor: User, key: str, value: Value | None, project: Project | None) -> None:
    """It works on a file with a mistake in it: that is how to mend one."""
    authorize(actor, "change", project)
    bench.settings.set(key, value, project.name if project else None)
    bench.store.wake()  # what waits on a change of state may depend on a setting too


def _in_force(bench: Workbench, setting: Setting[Value], project: Project | None) -> InForce:
    if project and setting.key in (chosen := bench.settings.chosen(project.name)):
        return InForce(setting, chosen[setting.key], "project")
    if setting.key in (chosen := bench.settings.chosen(None)):
        return InForce(setting, chosen[setting.key], "user")
    return InForce(setting, setting.default, "default")
