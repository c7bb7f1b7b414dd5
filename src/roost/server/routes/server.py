"""The server's own status, and stopping it."""

import os

from fastapi import APIRouter

from roost import __version__
from roost.server.context import Actor, Bench, ThisServer
from roost.wire.server import ServerStatus
from roost.workbench.access import authorize

router = APIRouter(tags=["server"])


@router.get("/server")
async def get_server(serving: ThisServer, actor: Actor) -> ServerStatus:
    authorize(actor, "see", None)
    home = serving.bench.home
    return {
        "running": True,
        "pid": os.getpid(),
        "url": serving.url,
        "version": __version__,
        "home": home.folder,
        "log": home.log,
    }


@router.post("/server/stop", status_code=204)
async def stop_server(bench: Bench, actor: Actor) -> None:
    """The agents go on."""
    authorize(actor, "change", None)
    bench.begin_closing()
