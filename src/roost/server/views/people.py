"""People, invitations and entries of the audit log, as clients get them."""

from roost.model.errors import Refusal
from roost.model.people import Admission, AuditEntry
from roost.model.records import Organization, User
from roost.model.times import moment
from roost.server.problems import problem_view
from roost.wire import people as wire
from roost.workbench.access import is_a_team
from roost.workbench.bench import Workbench
from roost.workbench.devices.reach import outer_origin
from roost.workbench.people.inviting import Issued


def person_view(bench: Workbench, person: User) -> wire.Teammate:
    return {
        "id": person.id,
        "name": person.name,
        "role": person.role,
        "organization": _name_of(bench, person.organization_id),
        "removed": person.removed,
    }


def own_view(bench: Workbench, actor: User) -> wire.Me:
    return {**person_view(bench, actor), "has_company": is_a_team(bench)}


def organization_view(bench: Workbench, organization: Organization) -> wire.Organization:
    people = bench.read.users.find_all(organization_id=organization.id, removed=False)
    return {"id": organization.id, "name": organization.name, "people": len(people)}


def invitation_view(bench: Workbench, admission: Admission) -> wire.Invitation:
    users = bench.read.users
    return {
        "id": admission.id,
        "organization": _name_of(bench, admission.organization_id),
        "role": admission.role,
        "note": admission.note,
        "invited_by": users.get(id=admission.owner_id).name,
        "recovers": users.get(id=admission.user_id).name if admission.user_id else None,
        "expires_at": moment(admission.expires_at),
    }


def link_view(bench: Workbench, issued: Issued) -> wire.InvitationLink:
    try:
        url, problem = issued.link(outer_origin(bench)), None
    except Refusal as refusal:
        url, problem = issued.link(bench.url), Refusal("Only this machine can open the link.", refusal.hint)
    return {**invitation_view(bench, issued.admission), "url": url, "problem": problem_view(problem)}


def entry_view(bench: Workbench, entry: AuditEntry) -> wire.AuditEntry:
    return {
        "number": entry.number,
        "at": moment(entry.at),
        "actor": bench.read.users.get(id=entry.actor_id).name,
        "actor_id": entry.actor_id,
        "action": entry.action,
        "text": entry.text,
        "organization": entry.organization_id and _name_of(bench, entry.organization_id),
    }


def _name_of(bench: Workbench, organization_id: str) -> str:
    return bench.read.organizations.get(id=organization_id).name
