"""What has happened since the user last looked."""

from typing import Annotated

from fastapi import Query

from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.server.views.digest import digest_view
from roost.wire import digest as wire
from roost.workbench.digest.compile import compile_digest
from roost.workbench.digest.looking import note_a_look

router = api_router("digest")

_SINCE = Query(description="Such as 12h, 3d, 22:00 or 2026-03-01T22:00. By default, since the last visit.")


@router.get("/digest")
async def get_digest(
    bench: Bench,
    actor: Actor,
    view: View,
    project: str | None = None,
    since: Annotated[str | None, _SINCE] = None,
) -> wire.Digest:
    """Reading it does not count as a look."""
    return digest_view(view, await compile_digest(bench, actor, project, since))


@router.post("/digest/seen", status_code=204)
async def mark_digest_seen(bench: Bench, actor: Actor, body: wire.DigestSeenRequest) -> None:
    await note_a_look(bench, actor, body.get("project"), body.get("until"))
