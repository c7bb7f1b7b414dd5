"""Invitations into an organization, entries of the audit log, and the rules for names and roles."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from roost.model.access import LOCAL_USER_ID, is_machine_user
from roost.model.errors import Forbidden, Invalid, Refusal
from roost.model.records import Role, User

LONE_USERS_NAME = "you"

_NAME = re.compile(r"[^\W_][\w.-]{0,31}")
_RESERVED = {LONE_USERS_NAME, LOCAL_USER_ID, "agent", "roost"}  # what else a user or a doer is called


@dataclass(frozen=True)
class Admission:
    """An invitation for one person. With a `user_id`, it is the way back into that account."""

    id: str
    organization_id: str
    role: Role
    note: str  # whom it is meant for
    digest: str  # of the secret in its link
    owner_id: str  # who made it
    device_id: str | None  # on which: revoking that takes its invitations along
    user_id: str | None
    created_at: float
    expires_at: float


@dataclass(frozen=True)
class AuditEntry:
    number: int
    at: float
    actor_id: str
    action: str  # such as "person.removed"
    text: str
    organization_id: str | None  # None for the instance's own
    project_id: str | None


def checked_name(text: str) -> str:
    """Of a person or an organization. It is one word, since commands take it as an argument."""
    name = unicodedata.normalize("NFKC", text).strip()
    if not _NAME.fullmatch(name):
        raise Invalid(
            "That can't be a name.",
            hint="Use up to 32 letters, digits, dots, hyphens and underscores, with a letter or digit first.",
        )
    if name.casefold() in _RESERVED:
        raise Invalid(f"roost uses the name {name} itself.", hint="Choose another.")
    return name


def with_article(role: Role) -> str:
    return "a member" if role == "member" else f"an {role}"


def check_standing(actor: User, person: User, colleagues: Iterable[User], role: Role | None) -> None:
    """Whether an owner may give a person this role or, with None, remove them.

    `colleagues` are all who are in that person's organization.
    """
    if actor.role != "operator" and "operator" in (person.role, role):
        raise Forbidden("Only an operator may make, change or remove an operator.", hint="Ask one of them.")
    if is_machine_user(person.id) and role != "operator":
        raise Refusal(
            f"{person.name} is the user that the server runs as, and so stays an operator.",
            hint="Make others operators beside them.",
        )
    if role is None and person.id == actor.id:
        raise Refusal("You can't remove yourself.", hint="Ask another owner, who gets your shared projects.")
    has_another_owner = any(each.role != "member" and each.id != person.id for each in colleagues)
    if role in ("member", None) and person.role != "member" and not has_another_owner:
        raise Refusal(
            f"{person.name} is the last owner of their organization.",
            hint="Make someone else an owner first.",
        )
