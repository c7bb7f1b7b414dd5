"""Letting in a command line on another machine."""

from fastapi import Request

from roost.model.times import moment
from roost.server.context import Actor, Bench, CallingDevice
from roost.server.credentials import bearer_token
from roost.server.routes.devices import shown
from roost.server.routing import api_router
from roost.wire import logins as wire
from roost.wire.devices import Device
from roost.workbench.devices import logins

router = api_router("devices")


@router.post("/logins", status_code=201)
async def begin_login(bench: Bench, body: wire.LoginRequest) -> wire.BegunLogin:
    """It needs no credential."""
    login, token = logins.ask_to_log_in(bench, body["name"])
    return {"code": login.code, "token": token, "expires_at": moment(login.expires_at)}


@router.post("/logins/verdict")
async def await_login(bench: Bench, request: Request) -> wire.LoginVerdict:
    """For the bearer of a login's token. It answers at the verdict, the expiry, or the server's stop."""
    verdict = await logins.await_verdict(bench, bearer_token(request.scope))
    if isinstance(verdict, str):
        return {"state": verdict, "device": None, "user": None}
    return {"state": "approved", "device": verdict.id, "user": bench.read.users.get(id=verdict.owner_id).name}


@router.get("/logins/{code}")
async def get_login(bench: Bench, actor: Actor, code: str) -> wire.WaitingLogin:
    login = logins.find_login(bench, actor, code)
    return {"code": login.code, "name": login.name, "asked_at": moment(login.asked_at), "user": actor.name}


@router.post("/logins/{code}/approve")
async def approve_login(bench: Bench, actor: Actor, caller: CallingDevice, code: str) -> Device:
    """It becomes a device of the caller's."""
    return shown(await logins.approve(bench, actor, code), caller)


@router.post("/logins/{code}/deny", status_code=204)
async def deny_login(bench: Bench, actor: Actor, code: str) -> None:
    logins.deny(bench, actor, code)
