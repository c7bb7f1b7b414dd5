"""Making, finding and renaming organizations."""

from roost.model.access import may
from roost.model.errors import NotFound, Refusal
from roost.model.people import checked_name
from roost.model.records import Organization, User, new_id
from roost.model.text import listed
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench


def list_organizations(bench: Workbench, actor: User) -> list[Organization]:
    """An operator sees all, and anyone else their own."""
    authorize(actor, "see", None)
    found = bench.read.organizations.find_all(**within_reach(actor, "id"))
    return sorted(found, key=lambda each: each.name.casefold())


def within_reach(actor: User, column: str = "organization_id") -> dict[str, str]:
    """Narrows a query to the actor's organization, unless they run the instance."""
    return {} if may(actor, "operate", None) else {column: actor.organization_id}


def find_organization(bench: Workbench, actor: User, name: str | None) -> Organization:
    """With no name, the actor's own."""
    known = list_organizations(bench, actor)
    for each in known:
        if each.name.casefold() == name.casefold() if name else each.id == actor.organization_id:
            return each
    raise NotFound(
        f"There is no organization named {name}.", hint=f"Choose from {listed(each.name for each in known)}."
    )


async def create_organization(bench: Workbench, actor: User, name: str) -> Organization:
    authorize(actor, "operate", None)
    async with bench.store.write() as db:
        made = db.organizations.add(Organization(new_id(), _free_name(db, name, None)))
        audit(db, bench.now(), actor, "organization.created", made, f"Made the organization {made.name}")
    return made


async def rename_organization(bench: Workbench, actor: User, old: str, name: str) -> Organization:
    authorize(actor, "operate", None)
    async with bench.store.write() as db:
        before = find_organization(bench, actor, old)
        after = db.organizations.change(before, name=_free_name(db, name, before))
        what = f"Renamed the organization {before.name} to {after.name}"
        audit(db, bench.now(), actor, "organization.renamed", after, what)
    return after


def _free_name(db: Queries, text: str, renamed: Organization | None) -> str:
    name = checked_name(text)
    if any(
        each.name.casefold() == name.casefold() and each != renamed for each in db.organizations.find_all()
    ):
        raise Refusal(f"There is an organization named {name} already.", hint="Choose another name.")
    return name
