"""People, organizations, invitations and the audit log."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from roost.wire.persons import Person
from roost.wire.server import Problem
from roost.wire.shapes import request


class Teammate(Person):
    role: Literal["operator", "owner", "member"]  # an operator is an owner too
    organization: str
    removed: bool


class Me(Teammate):
    has_company: bool  # the server has other users


@request
class NameRequest(TypedDict):
    name: str


@request
class RoleRequest(TypedDict):
    role: Literal["operator", "owner", "member"]


class RemovedPerson(TypedDict):
    person: Teammate
    projects: list[str]  # the shared ones, which are now the caller's
    unstopped: list[Problem]  # why something of theirs still runs; roost goes on trying


class Organization(TypedDict):
    id: str
    name: str
    people: int


@request
class InvitationRequest(TypedDict, total=False):
    organization: str | None  # by default the caller's
    role: Literal["owner", "member"] | None  # by default a member, but an organization's first is its owner
    note: str  # whom it is meant for
    force: bool  # accepts that `host` is refused once there is a second user


@request
class RecoveryRequest(TypedDict, total=False):
    force: bool


class Invitation(TypedDict):
    id: str
    organization: str
    role: Literal["operator", "owner", "member"]
    note: str
    invited_by: str
    recovers: str | None  # the name of the person whom it signs in, if it makes no new account
    expires_at: str


class InvitationLink(Invitation):
    url: str  # it works once, and is never shown again
    problem: Problem | None  # why no other machine can reach it


@request
class InvitationSecret(TypedDict):
    secret: str  # what follows `#join=` in its link


@request
class JoinRequest(TypedDict):
    secret: str
    name: NotRequired[str]  # of the new account
    device_name: NotRequired[str]


class Joined(TypedDict):
    token: str
    person: Teammate


class AuditEntry(TypedDict):
    number: int
    at: str
    actor: str  # a name
    actor_id: str
    action: str
    text: str
    organization: str | None  # None for what concerns the whole instance
