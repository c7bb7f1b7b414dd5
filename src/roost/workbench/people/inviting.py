"""Making, listing and revoking the links by which people come in."""

import secrets
from dataclasses import dataclass

from roost.model.access import LOCAL_USER_ID, is_machine_user
from roost.model.devices import Device
from roost.model.errors import Guarded, NotFound, Refusal
from roost.model.people import LONE_USERS_NAME, Admission, with_article
from roost.model.records import Role, User, new_id
from roost.model.settings import INVITATION_DAYS
from roost.model.text import counted, one_line, title_from
from roost.store.queries import Queries
from roost.workbench.access import authorize, is_a_team
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.people.organizations import find_organization, within_reach
from roost.workbench.people.roster import find_person
from roost.workbench.tokens import digest_of


@dataclass(frozen=True)
class Issued:
    """The only moment at which an invitation's secret is known."""

    admission: Admission
    secret: str

    def link(self, origin: str | None) -> str:
        """In the fragment, the secret reaches no proxy's log."""
        return f"{origin}/#join={self.secret}"


async def invite(
    bench: Workbench,
    actor: User,
    device: Device | None,
    organization_name: str | None,
    role: Role | None,
    note: str,
    *,
    force: bool,
) -> Issued:
    """With no role: a member, but an organization's first is its owner. `force` accepts becoming a team."""
    async with bench.store.write() as db:
        authorize(db.users.get(id=actor.id), "manage", None)
        organization = find_organization(bench, actor, organization_name)
        is_empty = not db.users.find(organization_id=organization.id, removed=False)
        if is_empty and role == "member":
            raise Refusal(f"{organization.name} has no owner yet.", hint="Invite an owner first.")
        _prepare_for_company(bench, db, force=force)
        role, note = role or ("owner" if is_empty else "member"), one_line(title_from(note, 80))
        issued = _issue(bench, db, actor, device, organization.id, role, note, None)
        what = f"Invited {note or 'someone'} as {with_article(role)} (invitation {issued.admission.id})"
        audit(db, bench.now(), actor, "invitation.made", organization, what)
    return issued


async def offer_way_back(
    bench: Workbench, actor: User, device: Device | None, reference: str, *, force: bool
) -> Issued:
    """For someone with no device left, or who was removed.

    Whoever holds the link can become that person, with their private projects and logins. So no owner may
    make one, and its use signs the person's devices out.
    """
    async with bench.store.write() as db:
        authorize(db.users.get(id=actor.id), "operate", None)
        person = find_person(bench, actor, reference)
        if is_machine_user(person.id):
            raise Refusal(
                f"{person.name} is the user that the server runs as.",
                hint="Run `roost pair` on the server's machine.",
            )
        _prepare_for_company(bench, db, force=force)
        db.admissions.remove_all(user_id=person.id)
        role = "member" if person.removed else person.role
        issued = _issue(bench, db, actor, device, person.organization_id, role, person.name, person.id)
        what = f"Made a link that signs in as {person.name} (invitation {issued.admission.id})"
        audit(db, bench.now(), actor, "recovery.offered", person, what)
    return issued


def list_invitations(bench: Workbench, actor: User) -> list[Admission]:
    authorize(actor, "manage", None)
    return bench.read.admissions.open_at(bench.now(), **within_reach(actor))


async def revoke_invitation(bench: Workbench, actor: User, invitation_id: str) -> Admission:
    async with bench.store.write() as db:
        found = next((each for each in list_invitations(bench, actor) if each.id == invitation_id), None)
        if not found:
            raise NotFound(
                f"There is no open invitation {invitation_id}.", hint="`roost team invitations` lists them."
            )
        db.admissions.remove(found)
        organization = db.organizations.get(id=found.organization_id)
        audit(
            db, bench.now(), actor, "invitation.revoked", organization, f"Revoked the invitation {found.id}"
        )
    return found


def unfenced_processes(bench: Workbench) -> int:
    """How many run as the server's own user, and so could read whatever a newcomer stores."""
    places = (bench.read.worktrees.get(id=each.worktree_id).place for each in bench.read.processes.live())
    return sum(bench.place_kind(place).local for place in places)


def _prepare_for_company(bench: Workbench, db: Queries, *, force: bool) -> None:
    if is_a_team(bench):
        return
    if running := unfenced_processes(bench):
        raise Refusal(
            f"With a second person, `host` is refused, and {counted(running, 'program')} of yours would "
            "still run there.",
            hint="Stop the sessions and Services on `host`, and close its shells and editors.",
        )
    if not force:
        raise Guarded(
            "Once a second person joins, `host` is refused, for you too: a shell there would be the server's "
            "own user.",
            hint="Land the work that is there first. To go on, add --force.",
        )
    if (lone := db.users.get(id=LOCAL_USER_ID)).name == LONE_USERS_NAME:
        db.users.change(lone, name="operator")


def _issue(
    bench: Workbench,
    db: Queries,
    actor: User,
    device: Device | None,
    organization_id: str,
    role: Role,
    note: str,
    user_id: str | None,
) -> Issued:
    secret, now = secrets.token_urlsafe(24), bench.now()
    admission = Admission(
        id=new_id(),
        organization_id=organization_id,
        role=role,
        note=note,
        digest=digest_of(secret),
        owner_id=actor.id,
        device_id=device.id if device else None,
        user_id=user_id,
        created_at=now,
        expires_at=now + bench.settings.usable()[INVITATION_DAYS] * 86_400,
    )
    db.admissions.forget_before(now)
    return Issued(db.admissions.add(admission), secret)
