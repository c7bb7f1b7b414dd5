"""Removing a person. Their worktrees, sessions and private projects stay as they are."""

from contextlib import suppress
from dataclasses import dataclass

from roost.model.autopilot_settings import IS_ON
from roost.model.errors import Refusal
from roost.model.records import Project, User
from roost.store.queries import Queries
from roost.workbench.audit import audit
from roost.workbench.autopilot.charge import is_on
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.people.credentials import hang_up, withdraw_credentials
from roost.workbench.people.roster import person_to_change
from roost.workbench.people.winding_down import stop_what_runs_for
from roost.workbench.tasks.write import mark


@dataclass(frozen=True)
class Removal:
    person: User
    passed_on: list[Project]
    unstopped: list[Refusal]  # roost goes on trying


async def remove_person(bench: Workbench, actor: User, reference: str) -> Removal:
    async with bench.store.write() as db:
        person = db.users.change(person_to_change(bench, actor, reference, None), removed=True)
        audit(db, bench.now(), actor, "person.removed", person, f"Removed {person.name}")
        devices = withdraw_credentials(db, person)
        db.credentials.remove_all(owner_id=person.id)  # their logins and git keys
        _pass_on_vaults(db, actor, person)
        _end_shared_control(db, person)
        projects = db.projects.find_all(owner_id=person.id)
        _ground_autopilot(bench, db, actor, person, projects)
        passed_on = [_pass_on(bench, db, actor, person, each) for each in projects if each.shared_with]
    hang_up(bench, devices)
    unstopped = await stop_what_runs_for(bench, {person.id})
    await bench.store.erase_deleted()
    return Removal(person, passed_on, unstopped)


def _pass_on_vaults(db: Queries, actor: User, person: User) -> None:
    for vault in db.vaults.of(person.id):
        if vault.shared_with and not db.vaults.find(owner_id=actor.id, name=vault.name):
            db.vaults.change(vault, owner_id=actor.id)


def _end_shared_control(db: Queries, person: User) -> None:
    """Both ways: whoever steered one of their sessions would go on with their logins."""
    for session in db.sessions.with_shared_control():
        kept = () if session.owner_id == person.id else tuple(k for k in session.steerers if k != person.id)
        db.sessions.change(session, steerers=kept)


def _ground_autopilot(
    bench: Workbench, db: Queries, actor: User, person: User, projects: list[Project]
) -> None:
    for task in db.tasks.find_all(owner_id=person.id, autopilot=True):
        mark(bench, db, actor, task, autopilot=False)
    for project in projects:
        if is_on(bench, project.id):
            with suppress(Refusal, OSError):  # a broken settings file keeps nobody in
                bench.settings.set(IS_ON.key, False, project.name)
                announce(db, bench.now(), actor, "autopilot.off", project)


def _pass_on(bench: Workbench, db: Queries, actor: User, person: User, project: Project) -> Project:
    audit(
        db, bench.now(), actor, "project.passed_on", project, f"Took over {project.name} from {person.name}"
    )
    announce(db, bench.now(), actor, "project.passed_on", project)
    return db.projects.change(project, owner_id=actor.id)
