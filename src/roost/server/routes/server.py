"""The server's own status, the doctor's findings, and stopping it."""

import os
from typing import cast

from roost import __version__
from roost.server.context import Actor, Bench, ThisServer
from roost.server.routing import api_router
from roost.wire.server import Fact, ServerStatus
from roost.workbench import doctor
from roost.workbench.access import authorize
from roost.workbench.checkup import check_up, check_vaults

router = api_router("server")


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
        "socket": home.server_socket,
    }


@router.get("/doctor")
async def list_findings(bench: Bench, actor: Actor) -> list[Fact]:
    """It runs each harness that the login shell finds, which takes seconds."""
    return list(map(_fact_view, await check_up(bench, actor)))


@router.get("/doctor/vaults")
async def list_vault_findings(bench: Bench, actor: Actor) -> list[Fact]:
    """Those that `roost doctor` can't find out by itself, since it leaves the database alone."""
    return list(map(_fact_view, await check_vaults(bench, actor)))


def _fact_view(fact: doctor.Fact) -> Fact:
    return cast(Fact, fact.to_json())


@router.post("/server/stop", status_code=204)
async def stop_server(bench: Bench, actor: Actor) -> None:
    """The agents go on."""
    authorize(actor, "operate", None)
    bench.begin_closing()
