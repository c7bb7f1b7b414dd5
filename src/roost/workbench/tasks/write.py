"""Adding tasks, changing them, and saying which waits for which."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from roost.model.errors import Refusal
from roost.model.lifecycle import with_task_status
from roost.model.records import Project, User, new_id
from roost.model.tasks import THE_USER, Details, Step, Task, TaskStatus, key_prefix, path_between
from roost.store.queries import Queries
from roost.workbench.access import authorize, authorize_editing, authorize_steering, keeper_of
from roost.workbench.bench import Workbench
from roost.workbench.events import Doer, announce
from roost.workbench.happenings import case_of, keep
from roost.workbench.tasks.details import assignee_meant, checked, ticked, without
from roost.workbench.tasks.find import task_keyed
from roost.workbench.tasks.proofs import with_proofs


@dataclass(frozen=True)
class Edit:
    details: Mapping[str, Any] = field(default_factory=dict)  # the fields of `Details` to replace
    status: TaskStatus | None = None
    add_subtasks: Iterable[str] = ()
    tick: Iterable[int | str] = ()
    untick: Iterable[int | str] = ()
    remove_subtasks: Iterable[int | str] = ()
    after: Iterable[str] = ()
    not_after: Iterable[str] = ()
    commands: Mapping[int, str] = field(default_factory=dict)  # by the number of a Done-when item
    autopilot: bool | None = None


async def add_task(
    bench: Workbench,
    actor: User,
    project: Project,
    details: Details,
    status: TaskStatus,
    after: Iterable[str],
    commands: Mapping[int, str],
    *,
    autopilot: bool = False,
) -> Task:
    authorize(actor, "change", project)
    details = with_proofs(actor, checked(bench, details), details, commands)
    async with bench.store.write() as db:
        task = insert_task(bench, db, actor, project.id, details, status)
        for key in after:
            connect(bench, db, actor, task, task_keyed(db, key, [project.id]))
        return mark(bench, db, actor, task, autopilot=autopilot)


async def edit_task(bench: Workbench, actor: User, task: Task, edit: Edit) -> Task:
    async with bench.store.write() as db:
        authorize_editing(bench, actor, task := db.tasks.get(id=task.id))
        if edit.autopilot and (keeper := keeper_of(bench, task)):
            # Or the session's owner could go on changing what would run with the marker's login.
            authorize_steering(bench, actor, db.worktrees.get(id=keeper.worktree_id))
        return apply_edit(bench, db, actor, task, edit)


def insert_task(
    bench: Workbench, db: Queries, doer: Doer, project_id: str, details: Details, status: TaskStatus
) -> Task:
    project, now = db.projects.get(id=project_id), bench.now()
    if not project.task_prefix:
        taken = {each.task_prefix or "" for each in db.projects.all()}
        project = db.projects.change(project, task_prefix=key_prefix(project.name, taken))
    serial = db.tasks.last_serial(project.id) + 1
    owner_id = doer.id if isinstance(doer, User) else project.owner_id
    assignee = assignee_meant(bench, db.profiles.of(owner_id), details.assignee)
    task = Task(
        id=new_id(),
        key=f"{project.task_prefix}-{serial}",
        project_id=project.id,
        owner_id=owner_id,
        serial=serial,
        details=checked(bench, replace(details, assignee=assignee)),
        status=status,
        created_by="user" if isinstance(doer, User) else "agent",
        created_at=now,
        updated_at=now,
    )
    announce(db, now, doer, "task.created", db.tasks.add(task), title=task.details.title)
    return task


def apply_edit(bench: Workbench, db: Queries, doer: Doer, task: Task, edit: Edit) -> Task:
    task, now = db.tasks.get(id=task.id), bench.now()
    details = replace(task.details, **edit.details)
    if details.assignee != task.details.assignee:  # one that has been removed since may stay
        agents = db.profiles.of(doer.id if isinstance(doer, User) else task.owner_id)
        assignee = assignee_meant(bench, agents, details.assignee)
        details = replace(details, assignee=assignee)
    steps = (*details.subtasks, *map(Step, edit.add_subtasks))
    steps = ticked(task, ticked(task, steps, edit.tick, done=True), edit.untick, done=False)
    details = checked(bench, replace(details, subtasks=without(task, steps, edit.remove_subtasks)))
    if (details := with_proofs(doer, details, task.details, edit.commands)) != task.details:
        _require_unheld(db, task, details)
        announce(db, now, doer, "task.changed", db.tasks.change(task, details=details, updated_at=now))
    for key in edit.not_after:
        _require_not_set_off(doer, task)
        disconnect(bench, db, doer, task, task_keyed(db, key, [task.project_id]))
    for key in edit.after:
        connect(bench, db, doer, task, task_keyed(db, key, [task.project_id]))
    if isinstance(doer, User):
        if edit.autopilot is not None:
            mark(bench, db, doer, task, autopilot=edit.autopilot)
        if edit.autopilot or edit.status == "todo":
            db.attempts.forget(task.id)
    elif task.created_by == "agent" and task.status in ("backlog", "todo") and details != task.details:
        mark(bench, db, doer, task, autopilot=False)  # the user's mark was for the task as it was
    if edit.status:
        case = case_of(db, task)
        keep(db, now, doer, case, with_task_status(case, edit.status))
    return db.tasks.get(id=task.id)


def mark(bench: Workbench, db: Queries, doer: Doer, task: Task, *, autopilot: bool) -> Task:
    if autopilot != task.autopilot:
        # It will run with its owner's login, so it becomes the task of whoever marks it.
        owner_id = doer.id if autopilot and isinstance(doer, User) else task.owner_id
        task = db.tasks.change(task, autopilot=autopilot, owner_id=owner_id, updated_at=bench.now())
        announce(db, bench.now(), doer, "task.marked", task, autopilot=autopilot)
    return task


def connect(bench: Workbench, db: Queries, doer: Doer, task: Task, earlier: Task) -> None:
    """`task` is to wait for `earlier`."""
    graph = db.tasks.graph(task.project_id)
    if chain := path_between(earlier.id, task.id, graph):
        circle = " after ".join([task.key, *(db.tasks.get(id=each).key for each in chain)])
        raise Refusal(f"That would be a cycle: {circle}.", hint="Take out one of those dependencies first.")
    if earlier.id not in graph.get(task.id, ()):
        db.tasks.connect(task.id, earlier.id)
        announce(db, bench.now(), doer, "task.connected", task, after=earlier.key)


def disconnect(bench: Workbench, db: Queries, doer: Doer, task: Task, earlier: Task) -> None:
    if earlier in db.tasks.predecessors(task.id):
        db.tasks.disconnect(task.id, earlier.id)
        announce(db, bench.now(), doer, "task.disconnected", task, after=earlier.key)
        if not earlier.frees_dependants and not db.tasks.waits_for(task.id):
            announce(db, bench.now(), "roost", "task.ready", task, after=earlier.key)


def _require_not_set_off(doer: Doer, task: Task) -> None:
    """Or an agent could have it started before its time."""
    if task.autopilot and task.status in ("backlog", "todo") and not isinstance(doer, User):
        raise Refusal(
            f"The user has marked {task.key} for autopilot, so only they can take out what it waits for.",
            hint="Say what should change with report_progress.",
        )


def _require_unheld(db: Queries, task: Task, details: Details) -> None:
    """Its agent could no longer hand it back."""
    for session in db.sessions.of_task(task.id) if details.assignee == THE_USER else ():
        if session.holds_its_task:
            raise Refusal(
                f"The session {session.id} is working on {task.key}.",
                hint=f"Run `roost close {session.id}` first.",
            )
