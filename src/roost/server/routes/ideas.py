"""What a user keeps for writing ideas: quick requests, and favorites."""

from typing import cast

from roost.model.ideas import Choices, QuickRequest
from roost.model.proposals import ProposalStage
from roost.server.context import Actor, Bench
from roost.server.routing import api_router
from roost.server.views.scope import scope_of, scope_view
from roost.wire import ideas as wire
from roost.wire.proposals import StageAgents
from roost.workbench.ideas import favorites, quick_requests

router = api_router("ideas")


@router.get("/quick-requests")
async def list_quick_requests(bench: Bench, actor: Actor) -> list[wire.QuickRequest]:
    return list(map(_quick_view, quick_requests.list_quick_requests(bench, actor)))


@router.get("/lookup/quick-request")
async def look_up_quick_request(bench: Bench, actor: Actor, reference: str) -> wire.QuickRequest:
    """By its id or its name."""
    return _quick_view(quick_requests.find_quick_request(bench, actor, reference))


@router.post("/quick-requests", status_code=201)
async def add_quick_request(bench: Bench, actor: Actor, body: wire.QuickRequestEdit) -> wire.QuickRequest:
    return _quick_view(await quick_requests.add_quick_request(bench, actor, body["name"], body["text"]))


@router.post("/quick-requests/restore")
async def restore_quick_requests(bench: Bench, actor: Actor) -> list[wire.QuickRequest]:
    """Brings back the starting ones that were removed, and returns those."""
    return list(map(_quick_view, await quick_requests.restore_quick_requests(bench, actor)))


@router.put("/quick-requests/{quick_request_id}")
async def edit_quick_request(
    bench: Bench, actor: Actor, quick_request_id: str, body: wire.QuickRequestEdit
) -> wire.QuickRequest:
    edited = await quick_requests.edit_quick_request(
        bench, actor, quick_request_id, body["name"], body["text"]
    )
    return _quick_view(edited)


@router.delete("/quick-requests/{quick_request_id}")
async def remove_quick_request(bench: Bench, actor: Actor, quick_request_id: str) -> wire.QuickRequest:
    """Returns it as it was."""
    return _quick_view(await quick_requests.remove_quick_request(bench, actor, quick_request_id))


@router.get("/favorites")
async def list_favorites(bench: Bench, actor: Actor) -> list[wire.Favorite]:
    return list(map(_favorite_view, await favorites.list_favorites(bench, actor)))


@router.get("/lookup/favorite")
async def look_up_favorite(bench: Bench, actor: Actor, reference: str) -> wire.Favorite:
    """By its id or its name."""
    return _favorite_view(await favorites.load_favorite(bench, actor, reference))


@router.post("/favorites")
async def save_favorite(bench: Bench, actor: Actor, body: wire.FavoriteRequest) -> wire.Favorite:
    """It replaces one of that name."""
    choices = Choices(
        request=body.get("request", ""),
        project=body.get("project"),
        scope=scope_of(body.get("scope")),
        agent=body.get("harness"),
        agents=cast(dict[ProposalStage, str], body.get("agents", {})),
        model=body.get("model"),
        effort=body.get("effort"),
        approvals=body.get("approvals"),
    )
    saved = await favorites.save_favorite(bench, actor, body["name"], choices, body.get("quick_requests", ()))
    return _favorite_view(saved)


@router.delete("/favorites/{favorite_id}")
async def remove_favorite(bench: Bench, actor: Actor, favorite_id: str) -> wire.Favorite:
    """Returns it as it was."""
    return _favorite_view(await favorites.remove_favorite(bench, actor, favorite_id))


def _quick_view(quick: QuickRequest) -> wire.QuickRequest:
    return {"id": quick.id, "name": quick.name, "text": quick.text}


def _favorite_view(loaded: favorites.Loaded) -> wire.Favorite:
    choices = loaded.favorite.choices
    return {
        "id": loaded.favorite.id,
        "name": loaded.favorite.name,
        "request": choices.request,
        "project": choices.project,
        "scope": scope_view(choices.scope),
        "quick_requests": list(map(_quick_view, loaded.quick_requests)),
        "harness": choices.agent,
        "agents": cast(StageAgents, choices.agents),
        "model": choices.model,
        "effort": choices.effort,
        "approvals": choices.approvals,
        "left_out": loaded.left_out,
    }
