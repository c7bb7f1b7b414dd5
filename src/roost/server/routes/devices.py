"""Signing browsers in, listing them, and revoking them."""

from fastapi import Request

from roost.model.devices import Device
from roost.model.errors import Refusal
from roost.model.times import moment
from roost.server.context import Actor, Bench, CallingDevice
from roost.server.credentials import bearer_token, is_at_the_desk, site_of
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.wire import devices as wire
from roost.workbench.devices import pairing, roster
from roost.workbench.devices.reach import outer_origin
from roost.workbench.references import find_session

router = api_router("devices")


@router.get("/devices")
async def list_devices(bench: Bench, actor: Actor, caller: CallingDevice) -> list[wire.Device]:
    return [shown(device, caller) for device in roster.list_devices(bench, actor)]


@router.post("/devices/links", status_code=201)
async def create_link(
    bench: Bench, actor: Actor, caller: CallingDevice, request: Request, body: wire.LinkRequest
) -> wire.SignInLink:
    """Signs in one browser on this machine, or `elsewhere`."""
    path = f"/sessions/{find_session(bench, actor, named).id}" if (named := body.get("session")) else "/"
    if named and (tab := body.get("tab")):
        path += f"/{tab}"
    if caller and caller.kind == "cli":  # its browser reaches the server as it does itself
        return {
            "url": (await pairing.invite(bench, actor, "paired", caller)).link(site_of(request.scope), path)
        }
    origin = outer_origin(bench) if body.get("elsewhere") else bench.url
    invited = await pairing.invite(bench, actor, "paired" if body.get("elsewhere") else "desk", caller)
    bench.desk_environment = body.get("environment") or bench.desk_environment
    return {"url": invited.link(origin, path)}


@router.post("/devices/pairings", status_code=201)
async def begin_pairing(bench: Bench, actor: Actor, caller: CallingDevice) -> wire.Pairing:
    import segno

    invited = await pairing.invite(bench, actor, "paired", caller)
    problem = None
    try:
        url = invited.link(outer_origin(bench))
    except Refusal as refusal:
        url = invited.link(bench.url)
        problem = problem_view(refusal)
    return {
        "id": invited.invitation.id,
        "code": invited.code,
        "url": url,
        "qr_image": segno.make_qr(url).svg_data_uri(light="white", omitsize=True),
        "expires_at": moment(invited.invitation.expires_at),
        "problem": problem,
    }


@router.get("/devices/pairings/{pairing_id}")
async def await_pairing(
    bench: Bench, actor: Actor, caller: CallingDevice, pairing_id: str
) -> wire.PairingOutcome:
    """Answers once the code is used or has expired, or the server stops."""
    device = await pairing.await_guest(bench, actor, pairing_id)
    return {"device": shown(device, caller) if device else None}


@router.post("/devices/pair")
async def pair_device(bench: Bench, request: Request, body: wire.PairRequest) -> wire.Paired:
    """It needs no credential. A browser that has one should send it, and then keeps it."""
    held, is_here = bearer_token(request.scope), await is_at_the_desk(bench, request.scope)
    name = body.get("name", "")
    device, token = await pairing.redeem(bench, body["code"], name, held, is_at_the_desk=is_here)
    return {"token": token, "device": shown(device, device)}


@router.delete("/devices/{device:path}")
async def revoke_device(bench: Bench, actor: Actor, caller: CallingDevice, device: str) -> wire.Device:
    """By id or name. Its open streams and WebSockets end."""
    found = roster.find_device(bench, actor, device)
    await roster.revoke(bench, actor, found)
    return shown(found, caller)


def shown(device: Device, caller: Device | None) -> wire.Device:
    return {
        "id": device.id,
        "name": device.name,
        "kind": device.kind,
        "created_at": moment(device.created_at),
        "seen_at": moment(device.seen_at),
        "push": device.subscription is not None,
        "current": caller is not None and caller.id == device.id,
    }
