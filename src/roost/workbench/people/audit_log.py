"""Reading the audit log."""

from dataclasses import replace

from roost.model.people import AuditEntry
from roost.model.records import User
from roost.workbench.access import authorize, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.people.organizations import find_organization, within_reach

_WITHHELD = "In a project that you can't see"


def read_audit_log(
    bench: Workbench, actor: User, organization_name: str | None, before: int | None, limit: int
) -> list[AuditEntry]:
    """Newest first. Of a project that the reader can't see, it tells only who did what kind of thing."""
    authorize(actor, "manage", None)
    scope = within_reach(actor)
    if organization_name:
        scope = {"organization_id": find_organization(bench, actor, organization_name).id}
    seen = {None, *visible_projects(bench, actor)}
    return [
        entry if entry.project_id in seen else replace(entry, text=_WITHHELD, project_id=None)
        for entry in bench.read.audit_entries.before(before, limit, **scope)
    ]
