"""Making a session of a conversation that was started without roost."""

from contextlib import AsyncExitStack
from dataclasses import dataclass

from roost.model.activity import Status
from roost.model.course import Evidence
from roost.model.errors import Refusal
from roost.model.happenings import ConversationFound
from roost.model.lifecycle import require_free
from roost.model.options import Options
from roost.model.records import KeptEnvironment, Project, Session, User, new_id
from roost.model.tasks import Task
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize, authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.elsewhere.disk import UsersDisk
from roost.workbench.elsewhere.find import Found, find_conversation
from roost.workbench.elsewhere.folders import origin_in, origin_instead, worktree_at
from roost.workbench.elsewhere.history import copy_history
from roost.workbench.elsewhere.matching import session_lacking
from roost.workbench.events import announce
from roost.workbench.happenings import Grounds, case_of, happen
from roost.workbench.processes.environment import locates_settings
from roost.workbench.projects.find import project_named
from roost.workbench.sessions.stages import assign, attach_to_task
from roost.workbench.worktrees.origin import Origin, find_origin


@dataclass(frozen=True)
class Adoption:
    session: Session
    notices: list[str]


async def adopt_conversation(
    bench: Workbench, actor: User, disk: UsersDisk, reference: str, task: Task | None, project: str | None
) -> Adoption:
    """It stays outside until it is resumed. Adopting it again returns its session."""
    found, notices = await find_conversation(bench, actor, disk, reference), list[str]()
    named = project_named(bench, actor, project) if project else None
    named = authorize_in(bench, actor, "change", task.project_id) if task else named
    async with AsyncExitStack() as locks:
        for key in (f"conversation {found.filed.id}", *([task.id] if task else [])):
            await locks.enter_async_context(bench.lock(key))
        if session := bench.read.sessions.find(conversation=found.filed.id, deleted=False):
            authorize_steering(bench, actor, session)
            session = await attach_to_task(bench, actor, session, task) if task else session
        elif named and found.project not in (None, named):
            assert found.project
            raise Refusal(
                f"That conversation ran in the project {found.project.name}, and not in {named.name}.",
                hint=f"Choose a task of {found.project.name}." if task else "Leave out --project.",
            )
        elif session := await session_lacking(bench, disk, found, named or found.project, task):
            session = await _complete(bench, actor, disk, found, session, task)
        else:
            if task:
                require_free(case_of(bench.read, task))
            origin = await _origin(bench, actor, found, named or found.project, task, notices)
            session = await _add(bench, actor, disk, found, origin, task, notices)
        if session.outside:
            await copy_history(bench, session, disk, found)
    return Adoption(session, notices)


async def _complete(
    bench: Workbench, actor: User, disk: UsersDisk, found: Found, session: Session, task: Task | None
) -> Session:
    authorize_steering(bench, actor, session)
    async with bench.store.write() as db:
        known = {"harness": found.harness, "conversation": found.filed.id}
        db.sessions.change(session, **known, environment=_where_it_is_kept(disk))
        announce(db, bench.now(), actor, "session.conversation", session, conversation=found.filed.id)
        grounds = Grounds(Evidence("roost", "Its conversation was adopted"), "its conversation was adopted")
        session = happen(db, bench.now(), actor, session.id, ConversationFound(), grounds)
        return assign(bench, db, actor, session, task) if task and task.id != session.task_id else session


async def _origin(
    bench: Workbench,
    actor: User,
    found: Found,
    project: Project | None,
    task: Task | None,
    notices: list[str],
) -> Origin:
    if not project and not found.has_folder:
        raise Refusal(
            f"The folder of that conversation is gone, and was in no project: {found.folder}.",
            hint="Attach it to a task, or name a project with `roost adopt --session ID --project P`.",
        )
    if not project:
        return await find_origin(bench, actor, None, found.folder, notices)
    authorize(actor, "change", project)
    if found.has_folder:
        return await origin_in(bench, actor, project, found.folder)
    return await origin_instead(bench, actor, project, task)


async def _add(
    bench: Workbench,
    actor: User,
    disk: UsersDisk,
    found: Found,
    origin: Origin,
    task: Task | None,
    notices: list[str],
) -> Session:
    worktree = await worktree_at(bench, actor, origin, found.title)
    if not found.has_folder:
        notices.append(f"Its folder, {found.folder}, is gone. It will go on in {worktree.path}.")
    session = Session(
        id=new_id(),
        number=UNNUMBERED,
        project_id=origin.project.id,
        worktree_id=worktree.id,
        owner_id=actor.id,
        title=found.title,
        harness=found.harness,
        options=Options(),
        subfolder=origin.subfolder,
        environment=_where_it_is_kept(disk),
        status=Status("unknown"),
        created_at=bench.now(),
        updated_at=bench.now(),
        conversation=found.filed.id,
        outside=True,
    )
    async with bench.store.write() as db:
        session = db.sessions.add(session)
        about = {"title": session.title, "harness": session.harness, "conversation": session.conversation}
        why = "It was started outside roost, and adopted"
        announce(db, bench.now(), actor, "session.created", session, why=why, **about)
        return assign(bench, db, actor, session, task) if task else session


def _where_it_is_kept(disk: UsersDisk) -> KeptEnvironment:
    values = {name: value for name, value in disk.environment.items() if locates_settings(name)}
    return KeptEnvironment(tuple(sorted(values)), values)
