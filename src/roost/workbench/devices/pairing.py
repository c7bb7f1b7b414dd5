"""Single-use links and codes, and the tokens that they are traded for."""

import math
import secrets
from dataclasses import dataclass

from roost.model.devices import Device, DeviceKind, Invitation, new_code, plain_code
from roost.model.errors import Invalid, NotFound, TooOften
from roost.model.records import User, new_id
from roost.model.settings import PAIRING_LIFE, PAIRING_PAUSE, PAIRING_TRIES
from roost.model.text import counted, one_line, title_from
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench, log
from roost.workbench.devices.roster import lapsed_before
from roost.workbench.events import until
from roost.workbench.tokens import digest_of, new_secret

_GET_ANOTHER = "`roost web` opens a new link, and `roost pair` shows a new code."


@dataclass(frozen=True)
class Invited:
    """The only moment at which an invitation's secrets are known."""

    invitation: Invitation
    secret: str
    code: str

    def link(self, origin: str | None, path: str = "/") -> str:
        """In the fragment, the secret reaches no proxy's log."""
        return f"{origin}{path}#code={self.secret}"


async def invite(bench: Workbench, actor: User, kind: DeviceKind, made_by: Device | None = None) -> Invited:
    authorize(actor, "change", None)
    secret, code = secrets.token_urlsafe(18), new_code()
    invitation = Invitation(
        id=new_id(),
        owner_id=actor.id,
        kind=kind,
        link_digest=digest_of(secret),
        code_digest=digest_of(plain_code(code)) if kind == "paired" else None,
        expires_at=bench.now() + bench.settings.usable()[PAIRING_LIFE],
        made_by=made_by.id if made_by else None,
    )
    async with bench.store.write(quietly=True) as db:
        db.invitations.forget_before(bench.now())
        db.devices.forget_before(lapsed_before(bench))
        db.invitations.add(invitation)
    return Invited(invitation, secret, code)


async def redeem(
    bench: Workbench, code: str, name: str, held_token: str, *, is_at_the_desk: bool
) -> tuple[Device, str]:
    """A browser that holds a good token stays the device that it is, so its other tabs go on."""
    invitation = _invitation_for(bench, code)
    # Such a link is an argument of the browser, which any user of this machine can read.
    if invitation.kind == "desk" and not is_at_the_desk:
        raise Invalid(
            "That link is only for its user's own browser, on the machine that roost runs on.",
            hint="For any other browser, run `roost pair`.",
        )
    async with bench.store.write() as db:
        _require_open(db, invitation, bench.now())
        db.devices.forget_before(lapsed_before(bench))
        token = held_token
        if not (device := db.devices.find(digest=digest_of(token), owner_id=invitation.owner_id)):
            device, token = add_device(bench, db, db.users.get(id=invitation.owner_id), invitation.kind, name)
        db.invitations.change(invitation, used_by=device.id)
    log.info("Device %s signed in", device.id)
    return device, token


def add_device(bench: Workbench, db: Queries, owner: User, kind: DeviceKind, name: str) -> tuple[Device, str]:
    """Returns its token too."""
    token, now = new_secret(), bench.now()
    name = one_line(title_from(name, 60)) if name.strip() else "A browser"
    audit(db, now, owner, "device.added", owner, f"Signed in the device {name}")
    return db.devices.add(Device(new_id(), owner.id, name, kind, digest_of(token), now, now)), token


def _invitation_for(bench: Workbench, code: str) -> Invitation:
    """Wrong tries are counted for all callers together, since behind a proxy they look alike.

    A link can't be guessed, so it is exempt: whoever uses up the tries doesn't lock the user out.
    """
    if linked := bench.read.invitations.find(link_digest=digest_of(code)):
        return linked
    settings, now, wrong = bench.settings.usable(), bench.now(), bench.doorway.wrong_codes
    wrong[:] = (at for at in wrong if now - at < settings[PAIRING_PAUSE])
    if len(wrong) >= settings[PAIRING_TRIES]:
        wait = counted(math.ceil(wrong[0] + settings[PAIRING_PAUSE] - now), "second")
        raise TooOften("Too many wrong codes have been tried.", hint=f"Wait {wait}, or scan the QR code.")
    if typed := bench.read.invitations.find(code_digest=digest_of(plain_code(code))):
        return typed
    wrong.append(now)
    raise Invalid("That code is wrong, or has expired.", _GET_ANOTHER)


def _require_open(db: Queries, invitation: Invitation, now: float) -> None:
    if invitation.expires_at <= now:
        raise Invalid("That code has expired.", _GET_ANOTHER)
    if not db.invitations.find(id=invitation.id, used_by=None):
        raise Invalid("That code has been used, and works only once.", _GET_ANOTHER)


async def await_guest(bench: Workbench, actor: User, invitation_id: str) -> Device | None:
    """The device that uses the invitation. None if it expires first, or the server stops."""
    authorize(actor, "see", None)
    if not (invitation := bench.read.invitations.find(id=invitation_id, owner_id=actor.id)):
        raise NotFound("That code has expired.", _GET_ANOTHER)

    def guest() -> Device | None:
        current = bench.read.invitations.find(id=invitation_id)
        return bench.read.devices.find(id=current.used_by) if current and current.used_by else None

    await until(bench, lambda: guest() or bench.closing.is_set(), invitation.expires_at - bench.now())
    return guest()
