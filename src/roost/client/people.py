"""The client's methods for people, organizations and the audit log."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.wire.people import (
        AuditEntry,
        Invitation,
        InvitationLink,
        InvitationRequest,
        Me,
        Organization,
        RemovedPerson,
        Teammate,
    )


class People(Calls):
    """`person` is a name or an id."""

    def me(self) -> Me:
        return cast("Me", self._json("GET", "/me"))

    def rename_me(self, name: str) -> Me:
        return cast("Me", self._json("PATCH", "/me", {"name": name}))

    def people(self) -> list[Teammate]:
        return cast("list[Teammate]", self._json("GET", "/people"))

    def set_role(self, person: str, role: str) -> Teammate:
        return cast("Teammate", self._json("PATCH", f"/people/{quoted(person)}", {"role": role}))

    def remove_person(self, person: str) -> RemovedPerson:
        return cast("RemovedPerson", self._json("DELETE", f"/people/{quoted(person)}"))

    def offer_recovery(self, person: str, *, force: bool = False) -> InvitationLink:
        """Its link signs in as that person, and signs out all their devices."""
        offered = self._json("POST", f"/people/{quoted(person)}/recovery", {"force": force})
        return cast("InvitationLink", offered)

    def invite(self, **request: Unpack[InvitationRequest]) -> InvitationLink:
        return cast("InvitationLink", self._json("POST", "/invitations", request))

    def invitations(self) -> list[Invitation]:
        return cast("list[Invitation]", self._json("GET", "/invitations"))

    def revoke_invitation(self, invitation_id: str) -> Invitation:
        return cast("Invitation", self._json("DELETE", f"/invitations/{quoted(invitation_id)}"))

    def organizations(self) -> list[Organization]:
        return cast("list[Organization]", self._json("GET", "/organizations"))

    def create_organization(self, name: str) -> Organization:
        return cast("Organization", self._json("POST", "/organizations", {"name": name}))

    def rename_organization(self, organization: str, name: str) -> Organization:
        renamed = self._json("PATCH", f"/organizations/{quoted(organization)}", {"name": name})
        return cast("Organization", renamed)

    def audit_log(
        self, *, organization: str | None = None, before: int | None = None, limit: int | None = None
    ) -> list[AuditEntry]:
        """Newest first. `before` is an entry's number."""
        entries = self._json("GET", "/audit", organization=organization, before=before, limit=limit)
        return cast("list[AuditEntry]", entries)
