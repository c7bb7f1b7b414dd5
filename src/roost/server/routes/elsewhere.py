"""Conversations that were started without roost."""

from roost.agents.registry import adapter_of
from roost.model.text import as_unicode
from roost.model.times import moment
from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.wire import elsewhere as wire
from roost.workbench.elsewhere import adopt
from roost.workbench.elsewhere.find import Found, list_found, users_disk
from roost.workbench.tasks.find import find_task

router = api_router("elsewhere")


@router.get("/outside")
async def list_outside(
    bench: Bench, actor: Actor, project: str | None = None
) -> list[wire.OutsideConversation]:
    """Recent ones that are no session yet, from where your login shell has the harnesses keep them."""
    return await search_outside(bench, actor, {"project": project})


@router.post("/outside/search")
async def search_outside(
    bench: Bench, actor: Actor, body: wire.OutsideSearch
) -> list[wire.OutsideConversation]:
    """The same, for an environment of the caller's."""
    disk = await users_disk(bench, actor, body.get("environment"))
    return [_found_view(each) for each in await list_found(bench, actor, disk, body.get("project"))]


@router.post("/outside/adopt")
async def adopt_conversation(
    bench: Bench, actor: Actor, view: View, body: wire.AdoptConversationRequest
) -> wire.AdoptedConversation:
    task = find_task(bench, actor, key) if (key := body.get("task")) is not None else None
    disk = await users_disk(bench, actor, body.get("environment"))
    done = await adopt.adopt_conversation(bench, actor, disk, body["conversation"], task, body.get("project"))
    return {"session": view.session(done.session), "notices": [as_unicode(each) for each in done.notices]}


def _found_view(found: Found) -> wire.OutsideConversation:
    return {
        "id": found.filed.id,
        "short_id": found.short_id,
        "harness": found.harness,
        "harness_title": adapter_of(found.harness).facts.title,
        "title": found.title,
        "project": found.project.name if found.project else None,
        "path": as_unicode(found.folder),
        "has_folder": found.has_folder,
        "running": found.is_running,
        "activity": "unknown",
        "updated_at": moment(found.filed.updated_at),
    }
