"""A preview's credential. It opens that preview and nothing else, so the app's token never goes there."""

from dataclasses import replace

from roost.model.devices import Device
from roost.model.errors import Invalid, Unauthorized
from roost.model.previews import ENTRANCE, Pass
from roost.model.records import User, Worktree
from roost.model.workspace_settings import PASS_HOURS, TICKET_LIFE
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.devices.roster import lapsed_before
from roost.workbench.previews.origins import give_origin
from roost.workbench.services.find import find_service
from roost.workbench.tokens import digest_of, new_secret

_OPEN_IT_AGAIN = "Open it again from roost."


async def link_to(
    bench: Workbench,
    actor: User,
    device: Device | None,
    addresses: list[str],
    worktree: Worktree,
    service: str | None,
) -> str:
    """It works once, and soon expires. Without a `service`, it leads to the editor."""
    authorize_steering(bench, actor, worktree)
    if service is not None and find_service(bench, actor, worktree, service).protocol not in (
        "http",
        "https",
    ):
        raise Invalid(
            f"The Service {service} is not declared to speak HTTP, so it has no preview.",
            hint=f"Give it `http = true`, or reach it with `roost tunnel {worktree.name} {service}`.",
        )
    secret, now = new_secret(), bench.now()
    async with bench.store.write(quietly=True) as db:
        if device and not db.devices.find(id=device.id):
            raise no_pass()
        db.passes.forget_before(now)
        origin = give_origin(db, now, addresses, worktree, service).origin
        expires_at = now + bench.settings.usable()[TICKET_LIFE]
        db.passes.add(
            Pass(digest_of(secret), origin, actor.id, device.id if device else None, True, expires_at)
        )
    return f"{origin}{ENTRANCE}?ticket={secret}"


async def trade_ticket(
    bench: Workbench, origin: str, ticket: str, *, is_at_the_desk: bool
) -> tuple[str, float]:
    """For a pass: its secret, and the seconds that it lasts."""
    secret, life = new_secret(), bench.settings.usable()[PASS_HOURS] * 3600
    async with bench.store.write(quietly=True) as db:
        found = db.passes.find(digest=digest_of(ticket), origin=origin, is_ticket=True)
        if not found or found.expires_at <= bench.now():
            raise Unauthorized("This link has been used, or has expired.", _OPEN_IT_AGAIN)
        # A command's link is an argument of the browser, which any user of this machine can read.
        if not found.device_id and not is_at_the_desk:
            raise Unauthorized("This link is only for its user's own browser.", _OPEN_IT_AGAIN)
        db.passes.remove(found)
        db.passes.add(
            replace(found, digest=digest_of(secret), is_ticket=False, expires_at=bench.now() + life)
        )
    return secret, life


def good_pass(bench: Workbench, origin: str, secret: str) -> Pass | None:
    found = bench.read.passes.find(digest=digest_of(secret), origin=origin, is_ticket=False)
    if not found or found.expires_at <= bench.now():
        return None
    has_lapsed = found.device_id and bench.read.devices.get(id=found.device_id).seen_at < lapsed_before(bench)
    return None if has_lapsed else found


def no_pass() -> Unauthorized:
    return Unauthorized("This browser is not signed in to this preview, or no longer.", _OPEN_IT_AGAIN)
