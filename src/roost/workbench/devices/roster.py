"""The devices that are signed in."""

from contextlib import suppress

from roost.model.devices import Device
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.records import User
from roost.model.settings import DEVICE_DAYS
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.tokens import digest_of

_SEEN_TO_THE = 60  # seconds, so that few requests cost a write


def lapsed_before(bench: Workbench) -> float:
    """A device that was last seen earlier is signed out."""
    return bench.now() - bench.settings.usable()[DEVICE_DAYS] * 86_400


def recognize(bench: Workbench, token: str) -> Device | None:
    device = bench.read.devices.find(digest=digest_of(token))
    if not device or device.seen_at < lapsed_before(bench):
        return None
    if bench.now() - device.seen_at > _SEEN_TO_THE:
        bench.in_background(_note_seen(bench, device))
    return device


async def _note_seen(bench: Workbench, device: Device) -> None:
    with suppress(Refusal):  # a full disk signs nobody out
        async with bench.store.write(quietly=True) as db:
            db.devices.change(device, seen_at=bench.now())


def list_devices(bench: Workbench, actor: User) -> list[Device]:
    authorize(actor, "see", None)
    return [each for each in bench.read.devices.seen_since(lapsed_before(bench)) if each.owner_id == actor.id]


def find_device(bench: Workbench, actor: User, reference: str) -> Device:
    """By its name, its id, or the start of that."""
    devices = list_devices(bench, actor)
    found = [each for each in devices if each.name.casefold() == reference.casefold()]
    found = found or [each for each in devices if reference and each.id.startswith(reference)]
    if not found:
        raise NotFound(f"There is no device {reference}.", hint="`roost devices` lists them.")
    if len(found) > 1:
        ids = ", ".join(each.id for each in found)
        raise Invalid(f"{reference} fits several devices.", hint=f"Name one by its id: {ids}.")
    return found[0]


async def revoke(bench: Workbench, actor: User, device: Device) -> None:
    authorize(actor, "change", None)
    async with bench.store.write() as db:
        db.devices.remove(device)
        audit(db, bench.now(), actor, "device.revoked", actor, f"Revoked the device {device.name}")
    bench.doorway.revocation(device.id).set()
