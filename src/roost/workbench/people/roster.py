"""Who is in an organization, under which name, and in which role."""

from roost.model.access import may
from roost.model.errors import Invalid, NotFound, Refusal
from roost.model.people import check_standing, checked_name, with_article
from roost.model.records import Role, User
from roost.store.queries import Queries
from roost.workbench.access import authorize
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.people.organizations import within_reach


def list_people(bench: Workbench, actor: User) -> list[User]:
    """Those who were removed come last, and only for an owner."""
    authorize(actor, "see", None)
    found = bench.read.users.find_all(**within_reach(actor))
    shown = (each for each in found if not each.removed or may(actor, "manage", None))
    return sorted(shown, key=lambda each: (each.removed, each.name.casefold()))


def find_person(bench: Workbench, actor: User, reference: str) -> User:
    """By id or name."""
    people = list_people(bench, actor)
    found = [each for each in people if each.id == reference]
    found = found or [each for each in people if each.name.casefold() == reference.casefold()]
    if not found:
        raise NotFound(f"There is nobody named {reference}.", hint="`roost team` lists the people.")
    if len(found) > 1:
        homes = (
            f"{each.id} in {bench.read.organizations.get(id=each.organization_id).name}" for each in found
        )
        raise Invalid(f"Several people are named {reference}.", hint=f"Give an id: {', '.join(homes)}.")
    return found[0]


def free_name(db: Queries, organization_id: str, text: str, user_id: str | None = None) -> str:
    """Whoever was removed keeps theirs, so that nobody else gets the credit or the blame."""
    name, colleagues = checked_name(text), db.users.find_all(organization_id=organization_id)
    if any(each.name.casefold() == name.casefold() and each.id != user_id for each in colleagues):
        raise Refusal(f"The name {name} is taken in this organization.", hint="Choose another.")
    return name


async def rename(bench: Workbench, actor: User, name: str) -> User:
    """Only oneself."""
    authorize(actor, "change", None)
    async with bench.store.write() as db:
        renamed = db.users.change(actor, name=free_name(db, actor.organization_id, name, actor.id))
        if renamed != actor:
            what = f"Changed their name from {actor.name} to {renamed.name}"
            audit(db, bench.now(), actor, "person.renamed", actor, what)
    return renamed


def person_to_change(bench: Workbench, actor: User, reference: str, role: Role | None) -> User:
    """Ask inside the transaction that gives them the role or, with None, removes them.

    Two owners may turn on each other at the same moment, so the actor is read again too.
    """
    actor = bench.read.users.get(id=actor.id)
    authorize(actor, "manage", None)
    person = find_person(bench, actor, reference)
    if person.removed:
        raise Refusal(
            f"{person.name} has been removed.",
            hint=f"An operator can let them back in with `roost team recover {person.name}`.",
        )
    colleagues = bench.read.users.find_all(organization_id=person.organization_id, removed=False)
    check_standing(actor, person, colleagues, role)
    return person


async def set_role(bench: Workbench, actor: User, reference: str, role: Role) -> User:
    async with bench.store.write() as db:
        person = person_to_change(bench, actor, reference, role)
        if role == person.role:
            return person
        if role == "member" or person.role == "operator":  # or their links would outlast their right to them
            db.admissions.remove_all(owner_id=person.id)
        what = f"Made {person.name} {with_article(role)}, who was {with_article(person.role)}"
        audit(db, bench.now(), actor, "role.changed", person, what)
        return db.users.change(person, role=role)
