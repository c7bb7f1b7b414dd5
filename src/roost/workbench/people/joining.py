"""Trading an invitation for an account, and for its first device. The link is the only credential."""

from roost.model.devices import Device
from roost.model.errors import Invalid, Refusal
from roost.model.people import Admission, with_article
from roost.model.records import User, new_id
from roost.store.queries import Queries
from roost.workbench.access import is_a_team
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.devices.pairing import add_device
from roost.workbench.people.credentials import hang_up, withdraw_credentials
from roost.workbench.people.inviting import unfenced_processes
from roost.workbench.people.roster import free_name
from roost.workbench.tokens import digest_of


def invitation_for(bench: Workbench, secret: str) -> Admission:
    found = bench.read.admissions.find(digest=digest_of(secret))
    if not found or found.expires_at <= bench.now():
        raise Invalid(
            "That invitation has been used, has expired, or was revoked.",
            hint="Ask whoever sent it for another.",
        )
    return found


async def join(bench: Workbench, secret: str, name: str, device_name: str) -> tuple[User, str]:
    """Returns the device's token too. A refusal leaves the invitation open."""
    invitation_for(bench, secret)  # first too, so that a stranger's guess takes no turn at writing
    signed_out: list[Device] = []
    async with bench.store.write() as db:
        admission = invitation_for(bench, secret)
        if not is_a_team(bench) and unfenced_processes(bench):
            raise Refusal(
                "The server can't take a second person while something runs on `host`.",
                hint="Ask whoever invited you to stop that, then try again. Your link still works.",
            )
        db.admissions.remove(admission)
        if admission.user_id:
            person = db.users.get(id=admission.user_id)
            signed_out = withdraw_credentials(db, person)
            person = _let_back_in(bench, db, admission, person)
        else:
            person = _create(bench, db, admission, name)
        _, token = add_device(bench, db, person, "paired", device_name)
    hang_up(bench, signed_out)
    return person, token


def _create(bench: Workbench, db: Queries, admission: Admission, name: str) -> User:
    name = free_name(db, admission.organization_id, name)
    person = db.users.add(User(new_id(), name, admission.organization_id, admission.role))
    what = f"Joined as {with_article(person.role)}, {_by(db, admission)}"
    audit(db, bench.now(), person, "person.joined", person, what)
    return person


def _let_back_in(bench: Workbench, db: Queries, admission: Admission, person: User) -> User:
    what = f"Was let back in {_by(db, admission)}, which ended every other sign-in"
    audit(db, bench.now(), person, "recovery.used", person, what)
    return db.users.change(person, removed=False, role=admission.role) if person.removed else person


def _by(db: Queries, admission: Admission) -> str:
    return f"by the invitation {admission.id} from {db.users.get(id=admission.owner_id).name}"
