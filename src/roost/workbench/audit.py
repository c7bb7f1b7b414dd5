"""Writing the audit log, which tells of administrative actions."""

from typing import Literal, TypeAlias

from roost.model.people import AuditEntry
from roost.model.records import Organization, Project, User
from roost.model.text import one_line
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED

Subject: TypeAlias = User | Project | Organization | Literal["instance"]


def audit(db: Queries, at: float, actor: User, action: str, about: Subject, text: str) -> None:
    """Add an entry to the transaction that makes the change. It must hold no secret's value.

        audit(db, bench.now(), actor, "secret.set", project, f"Set the secret {name} of {project.name}")

    The owners of `about`'s organization read it, and the text of a project's only while they see that.
    """
    organization_id = project_id = None
    match about:
        case User():
            organization_id = about.organization_id
        case Project():
            organization_id, project_id = db.organizations.id_of(about), about.id
        case Organization():
            organization_id = about.id
    db.audit_entries.add(
        AuditEntry(UNNUMBERED, at, actor.id, action, one_line(text), organization_id, project_id)
    )
