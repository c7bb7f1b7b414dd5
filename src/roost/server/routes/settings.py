"""Settings, for the instance, an organization or a project."""

from typing import Annotated

from fastapi import Depends

from roost.model.errors import Invalid
from roost.server.context import Actor, Bench
from roost.server.routing import api_router
from roost.wire.server import Setting, SettingRequest
from roost.workbench import config
from roost.workbench.people.organizations import find_organization
from roost.workbench.projects.find import project_named

router = api_router("settings")


async def _level(
    bench: Bench, actor: Actor, project: str | None = None, organization: str | None = None
) -> config.Level:
    if project and organization:
        raise Invalid("A setting is for a project or for an organization.", hint="Name only one of them.")
    if organization:
        return find_organization(bench, actor, organization)
    return project_named(bench, actor, project) if project else None


AtLevel = Annotated[config.Level, Depends(_level)]


@router.get("/settings")
async def list_settings(bench: Bench, actor: Actor, level: AtLevel) -> list[Setting]:
    return [_shown(in_force) for in_force in config.list_settings(bench, actor, level)]


@router.get("/settings/{key:path}")
async def get_setting(bench: Bench, actor: Actor, level: AtLevel, key: str) -> Setting:
    return _shown(config.get_setting(bench, actor, key, level))


@router.put("/settings/{key:path}")
async def set_setting(bench: Bench, actor: Actor, level: AtLevel, key: str, body: SettingRequest) -> Setting:
    return _shown(await config.set_setting(bench, actor, key, body["value"], level))


@router.delete("/settings/{key:path}", status_code=204)
async def unset_setting(bench: Bench, actor: Actor, level: AtLevel, key: str) -> None:
    await config.unset_setting(bench, actor, key, level)


def _shown(in_force: config.InForce) -> Setting:
    setting = in_force.setting
    return {
        "key": setting.key,
        "value": in_force.values[in_force.source],
        "default": setting.default,
        "source": in_force.source,
        "layers": [{"source": source, "value": value} for source, value in in_force.values.items()],
        "per_project": setting.per_project,
        "delegated": setting.delegated,
        "changeable": in_force.is_changeable,
        "about": setting.about,
        "takes_a_restart": setting.takes_a_restart,
    }
