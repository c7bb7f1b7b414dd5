"""Presets. Those of a project come in when it is named, or lies around `folder`."""

from typing import Annotated

from fastapi import Depends

from roost.model.errors import Refusal
from roost.model.presets.records import Preset, PresetSource
from roost.model.presets.template import Template
from roost.model.records import Project
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.context import Actor, AtDesk, Bench, View
from roost.server.problems import problem_view
from roost.server.routes.sessions import launch_request
from roost.server.routing import api_router
from roost.wire import presets as wire
from roost.wire.launches import Started
from roost.workbench.presets import arranging, finding, needs, own, sources, starting
from roost.workbench.processes.environment import environment_of

router = api_router("presets")


async def _project(
    bench: Bench, actor: Actor, project: str | None = None, folder: str | None = None
) -> Project | None:
    return await finding.project_in_view(bench, actor, project, folder)


InView = Annotated[Project | None, Depends(_project)]


@router.get("/presets")
async def list_presets(bench: Bench, actor: Actor, project: InView) -> list[wire.Preset]:
    """In the user's order, with those that are broken or switched off."""
    return list(map(_view, await finding.list_presets(bench, actor, project)))


@router.post("/presets", status_code=201)
async def make_preset(
    bench: Bench, actor: Actor, project: InView, body: wire.NewPresetRequest
) -> wire.Preset:
    """A folder among the user's own, to start from."""
    return _view(await own.make_preset(bench, actor, project, body["name"], body.get("copy_of")))


@router.get("/presets/{name}")
async def get_preset(bench: Bench, actor: Actor, project: InView, name: str) -> wire.Preset:
    return _view(await finding.find_preset(bench, actor, project, name))


@router.patch("/presets/{name}")
async def arrange_preset(
    bench: Bench, actor: Actor, project: InView, name: str, body: wire.PresetArrangement
) -> list[wire.Preset]:
    enabled, position = body.get("enabled"), body.get("position")
    arranged = await arranging.arrange(bench, actor, project, name, enabled=enabled, position=position)
    return list(map(_view, arranged))


@router.delete("/presets/{name}")
async def remove_preset(bench: Bench, actor: Actor, project: InView, name: str) -> wire.RemovedPreset:
    """One of the user's own."""
    return {"name": name, "kept": as_unicode(await own.remove_preset(bench, actor, project, name))}


@router.post("/presets/{name}/restore")
async def restore_preset(bench: Bench, actor: Actor, name: str) -> wire.Preset:
    """The user's own that was last removed under this name."""
    return _view(await own.restore_preset(bench, actor, name))


@router.post("/presets/{name}/preview")
async def preview_preset(
    bench: Bench, actor: Actor, name: str, body: wire.PresetRequest
) -> wire.PresetPreview:
    prepared = await starting.prepare(bench, actor, name, body.get("values", {}), launch_request(body))
    return {
        "text": prepared.text,
        "missing": [field.name for field in prepared.missing],
        "needs": [{"words": need.words, "problem": problem_view(need.problem)} for need in prepared.needs],
        "obstacle": problem_view(prepared.obstacle),
    }


@router.post("/presets/{name}/start", status_code=201)
async def start_preset(
    bench: Bench, actor: Actor, view: View, at_desk: AtDesk, name: str, body: wire.PresetRequest
) -> Started:
    values, request = body.get("values", {}), launch_request(body, at_desk=at_desk)
    return view.started(
        await starting.start_preset(bench, actor, name, values, request, body.get("previewed"))
    )


@router.get("/preset-sources")
async def list_preset_sources(bench: Bench, actor: Actor) -> list[wire.PresetSource]:
    return list(map(_source_view, sources.list_sources(bench, actor)))


@router.post("/preset-sources", status_code=201)
async def add_preset_source(bench: Bench, actor: Actor, body: wire.PresetSourceRequest) -> wire.PresetSource:
    environment = await environment_of(bench, actor.id, body.get("environment"))
    return _source_view(
        await sources.add_source(
            bench, actor, body["url"], body.get("name"), body.get("ssh_key"), environment
        )
    )


@router.post("/preset-sources/{name}/refresh")
async def refresh_preset_source(
    bench: Bench, actor: Actor, name: str, body: wire.RefreshPresetsRequest
) -> wire.PresetSource:
    environment = await environment_of(bench, actor.id, body.get("environment"))
    return _source_view(await sources.refresh_source(bench, actor, name, environment))


@router.delete("/preset-sources/{name}")
async def remove_preset_source(bench: Bench, actor: Actor, name: str) -> wire.RemovedPreset:
    source, kept = await sources.remove_source(bench, actor, name)
    return {"name": source.name, "kept": kept}


def _view(found: finding.Found) -> wire.Preset:
    problem = found.preset if isinstance(found.preset, Refusal) else None
    preset = found.preset if isinstance(found.preset, Preset) else Preset(found.name, Template("", ()))
    return {
        "id": found.id,
        "name": found.reference,
        "origin": found.origin,
        "source": found.source,
        "folder": as_unicode(found.folder.shown()),
        "enabled": found.enabled,
        "shadowed": found.is_shadowed,
        "problem": problem_view(problem),
        "title": preset.title,
        "description": preset.description,
        "icon": preset.icon,
        "starts": preset.starts,
        "ways": list(preset.ways),
        "fields": [
            {
                "name": field.name,
                "type": field.type,
                "label": field.label,
                "help": field.help,
                "default": field.default,
                "required": field.required,
                "choices": list(field.choices),
                "editable": field.editable,
            }
            for field in preset.fields
        ],
        "needs": needs.needs_in_words(preset),
        "template": preset.prompt.text,
    }


def _source_view(source: PresetSource) -> wire.PresetSource:
    return {"name": source.name, "url": source.url, "refreshed_at": moment(source.refreshed_at)}
