"""People, organizations, invitations and the audit log."""

from typing import Annotated

from fastapi import Query

from roost.server.context import LARGEST_NUMBER, Actor, Bench, CallingDevice
from roost.server.problems import problem_view
from roost.server.routing import api_router
from roost.server.views import people as views
from roost.wire import people as wire
from roost.workbench.access import authorize
from roost.workbench.people import audit_log, inviting, joining, organizations, removal, roster

router = api_router("people")


@router.get("/me")
async def get_me(bench: Bench, actor: Actor) -> wire.Me:
    authorize(actor, "see", None)
    return views.own_view(bench, actor)


@router.patch("/me")
async def rename_me(bench: Bench, actor: Actor, body: wire.NameRequest) -> wire.Me:
    return views.own_view(bench, await roster.rename(bench, actor, body["name"]))


@router.get("/people")
async def list_people(bench: Bench, actor: Actor) -> list[wire.Teammate]:
    """Those of the caller's organization, and for an operator all."""
    return [views.person_view(bench, each) for each in roster.list_people(bench, actor)]


@router.patch("/people/{person}")
async def set_role(bench: Bench, actor: Actor, person: str, body: wire.RoleRequest) -> wire.Teammate:
    return views.person_view(bench, await roster.set_role(bench, actor, person, body["role"]))


@router.delete("/people/{person}")
async def remove_person(bench: Bench, actor: Actor, person: str) -> wire.RemovedPerson:
    """By id or name. Their tokens and connections end, and their agents are stopped."""
    done = await removal.remove_person(bench, actor, person)
    return {
        "person": views.person_view(bench, done.person),
        "projects": [project.name for project in done.passed_on],
        "unstopped": list(filter(None, map(problem_view, done.unstopped))),
    }


@router.post("/people/{person}/recovery", status_code=201)
async def offer_recovery(
    bench: Bench, actor: Actor, caller: CallingDevice, person: str, body: wire.RecoveryRequest
) -> wire.InvitationLink:
    """A link that signs in as that person, and signs out all their devices."""
    issued = await inviting.offer_way_back(bench, actor, caller, person, force=body.get("force", False))
    return views.link_view(bench, issued)


@router.get("/invitations")
async def list_invitations(bench: Bench, actor: Actor) -> list[wire.Invitation]:
    return [views.invitation_view(bench, each) for each in inviting.list_invitations(bench, actor)]


@router.post("/invitations", status_code=201)
async def create_invitation(
    bench: Bench, actor: Actor, caller: CallingDevice, body: wire.InvitationRequest
) -> wire.InvitationLink:
    terms = body.get("organization"), body.get("role"), body.get("note", "")
    issued = await inviting.invite(bench, actor, caller, *terms, force=body.get("force", False))
    return views.link_view(bench, issued)


@router.post("/invitations/preview")
async def preview_invitation(bench: Bench, body: wire.InvitationSecret) -> wire.Invitation:
    """It needs no credential but the link's secret."""
    return views.invitation_view(bench, joining.invitation_for(bench, body["secret"]))


@router.post("/invitations/accept")
async def accept_invitation(bench: Bench, body: wire.JoinRequest) -> wire.Joined:
    """It needs no credential but the link's secret."""
    person, token = await joining.join(
        bench, body["secret"], body.get("name", ""), body.get("device_name", "")
    )
    return {"token": token, "person": views.person_view(bench, person)}


@router.delete("/invitations/{invitation_id}")
async def revoke_invitation(bench: Bench, actor: Actor, invitation_id: str) -> wire.Invitation:
    return views.invitation_view(bench, await inviting.revoke_invitation(bench, actor, invitation_id))


@router.get("/organizations")
async def list_organizations(bench: Bench, actor: Actor) -> list[wire.Organization]:
    return [views.organization_view(bench, each) for each in organizations.list_organizations(bench, actor)]


@router.post("/organizations", status_code=201)
async def create_organization(bench: Bench, actor: Actor, body: wire.NameRequest) -> wire.Organization:
    return views.organization_view(bench, await organizations.create_organization(bench, actor, body["name"]))


@router.patch("/organizations/{organization}")
async def rename_organization(
    bench: Bench, actor: Actor, organization: str, body: wire.NameRequest
) -> wire.Organization:
    renamed = await organizations.rename_organization(bench, actor, organization, body["name"])
    return views.organization_view(bench, renamed)


@router.get("/audit")
async def read_audit_log(
    bench: Bench,
    actor: Actor,
    organization: str | None = None,
    before: Annotated[int | None, Query(ge=1, le=LARGEST_NUMBER)] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[wire.AuditEntry]:
    """Newest first. `before` is an entry's number."""
    entries = audit_log.read_audit_log(bench, actor, organization, before, limit)
    return [views.entry_view(bench, entry) for entry in entries]
