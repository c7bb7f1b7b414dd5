"""Sharing a project with its owner's organization, and control of a session with a colleague."""

from roost.model.access import sees
from roost.model.errors import Forbidden, Invalid, NotFound, Refusal
from roost.model.records import Project, Session, User
from roost.model.text import listed
from roost.workbench.access import authorize, authorize_steering
from roost.workbench.audit import audit
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.repos.audience import require_no_ties


async def share_project(bench: Workbench, actor: User, project: Project, *, shared: bool) -> Project:
    authorize(actor, "manage", project)
    async with bench.lock(project.id), bench.store.write() as db:
        project = db.projects.get(id=project.id)
        if shared == bool(project.shared_with):
            return project
        (_require_a_clone if shared else _require_deserted)(bench, project)
        require_no_ties(bench, project)
        viewers = [each for each in db.users.present() if sees(each, project)]
        project = db.projects.change(project, shared_with=actor.organization_id if shared else None)
        what = "project.shared" if shared else "project.unshared"
        announce(db, bench.now(), actor, what, project)
        audit(
            db, bench.now(), actor, what, project, f"Made {project.name} {'shared' if shared else 'private'}"
        )
    for viewer in viewers:
        if not sees(viewer, project):
            bench.doorway.narrow(viewer.id)
    return project


def _require_a_clone(bench: Workbench, project: Project) -> None:
    """A checkout's hooks, settings and untracked files are those of the server's own user."""
    repositories = bench.read.repositories.of(project.id)
    if not repositories or any(each.user_checkout for each in repositories):
        raise Refusal(
            f"{project.name} is a folder on the server, and only a project adopted by its URL can be shared.",
            hint="Have a colleague run `roost adopt URL`, and share that.",
        )


def _require_deserted(bench: Workbench, project: Project) -> None:
    """Or its people would be locked out of their own work."""
    owners = {each.owner_id for each in bench.read.worktrees.ready([project.id])} - {project.owner_id}
    if names := [each.name for each in bench.read.users.present() if each.id in owners]:
        raise Refusal(
            f"{project.name} has worktrees of {listed(names)}.",
            hint="Once they have landed or removed those, it can be made private.",
        )


async def share_control(
    bench: Workbench, actor: User, session: Session, name: str, *, shared: bool
) -> Session:
    """Its owner gives it and takes it back. Whoever has it can give up their own."""
    project = authorize_steering(bench, actor, session)
    colleague = _colleague_named(bench, actor, name)
    if actor.id != session.owner_id and (shared or colleague.id != actor.id):
        raise Forbidden(f"Only the owner of {session.id} says who controls it.", hint="Ask them.")
    if colleague.id == session.owner_id:
        raise Invalid(f"The session {session.id} is your own.", hint="Name a colleague.")
    if shared and not sees(colleague, project):
        raise Refusal(
            f"{colleague.name} can't see {project.name}.",
            hint=f"Run `roost share --project {project.name}` first.",
        )
    async with bench.store.write() as db:
        session = db.sessions.get(id=session.id)
        if shared == (colleague.id in session.steerers):
            return session
        others = tuple(each for each in session.steerers if each != colleague.id)
        session = db.sessions.change(session, steerers=(*others, colleague.id) if shared else others)
        what = "session.control_shared" if shared else "session.control_withdrawn"
        announce(db, bench.now(), actor, what, session, person=colleague.name)
        deed = "Gave {} control of {}" if shared else "Ended {}'s control of {}"
        audit(db, bench.now(), actor, what, project, deed.format(colleague.name, session.id))
    if not shared:
        bench.doorway.narrow(colleague.id)
    return session


def _colleague_named(bench: Workbench, actor: User, name: str) -> User:
    colleagues = [
        each for each in bench.read.users.present() if each.organization_id == actor.organization_id
    ]
    for colleague in colleagues:
        if name.casefold() in (colleague.id, colleague.name.casefold()):
            return colleague
    others = listed(each.name for each in colleagues if each.id != actor.id)
    hint = f"Choose from {others}." if others else "Invite somebody first."
    raise NotFound(f"Nobody in your organization is named {name}.", hint)
