"""The status bar and the trophies."""

from roost.server.context import Actor, Bench, View
from roost.server.routing import api_router
from roost.server.views.progress import status_view, trophies_view
from roost.wire.progress import StatusAnswer, TrophiesAnswer
from roost.workbench.progress import status
from roost.workbench.progress.trophies import trophies

router = api_router("progress")


@router.get("/status")
async def get_status(bench: Bench, actor: Actor, view: View) -> StatusAnswer:
    """It runs no program: the harnesses are as the last look found them."""
    found = await status.status(bench, actor)
    return {"status": status_view(bench, view, found) if found else None}


@router.post("/status/look", status_code=204)
async def look_at_harnesses(bench: Bench, actor: Actor, again: bool = False) -> None:
    """Runs each for its version and sign-in, which takes seconds. Without `again`, only if that is due."""
    await status.look_at_harnesses(bench, actor, again=again)


@router.get("/trophies")
async def get_trophies(bench: Bench, actor: Actor, view: View) -> TrophiesAnswer:
    found = await trophies(bench, actor)
    return {"trophies": trophies_view(bench, view, found) if found else None}
