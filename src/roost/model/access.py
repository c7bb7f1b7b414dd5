"""Who may do what. docs/team.md says the same in a table."""

from typing import Literal, TypeAlias

from roost.model.comparisons import Comparison
from roost.model.records import Project, Session, User, Worktree

LOCAL_USER_ID = "local"  # whom the unix socket stands for: the user that the server runs as

# Of a project: read it; add to it (a task, a comment, a session of one's own); decide what runs in it.
# Of no project: read or change what is one's own; run the organization; run the instance; use the files,
# programs and logins of the server's own user.
Action: TypeAlias = Literal["see", "change", "manage", "operate", "use_machine"]


def is_machine_user(user_id: str) -> bool:
    """Whether the files, programs and logins on the server's machine are this user's own."""
    return user_id == LOCAL_USER_ID


def sees(actor: User, project: Project) -> bool:
    """No role sees into a private project."""
    is_theirs = actor.id == project.owner_id or actor.organization_id == project.shared_with
    return is_theirs and not actor.removed and not project.forgotten


def may(actor: User, action: Action, project: Project | None) -> bool:
    if actor.removed or (project and not sees(actor, project)):
        return False
    match action:
        case "see" | "change":
            return True
        case "manage":
            return actor.role != "member" or (project is not None and project.owner_id == actor.id)
        case "operate":
            return actor.role == "operator"
        case "use_machine":
            return is_machine_user(actor.id)


def steers(actor: User, subject: Session | Worktree | Comparison) -> bool:
    """No role steers what is another's, since it runs with that person's logins."""
    return actor.id == subject.owner_id or (isinstance(subject, Session) and actor.id in subject.steerers)
