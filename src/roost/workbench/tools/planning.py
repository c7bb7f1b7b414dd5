"""The tools that read and write tasks, and those that only ask the user to act."""

from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Request, RequestKind
from roost.model.lifecycle import require_free
from roost.model.records import new_id
from roost.model.tasks import Details, Step, Task
from roost.store.queries import Queries
from roost.workbench.access import authorize_editing
from roost.workbench.events import announce
from roost.workbench.happenings import case_of
from roost.workbench.profiles import agent_named
from roost.workbench.sessions import listing
from roost.workbench.sessions.outside import harness_of
from roost.workbench.tasks.find import next_task
from roost.workbench.tasks.write import Edit, apply_edit, insert_task
from roost.workbench.tools import arguments
from roost.workbench.tools.briefs import session_line, task_line, usage_brief, whole_task
from roost.workbench.tools.call import Call, Result
from roost.workbench.usage.totals import usage_of_task


async def get_task(call: Call, given: arguments.GetTask) -> Result:
    task = call.task(given.task)
    return whole_task(call.bench.read, task) | {"usage": usage_brief(usage_of_task(call.bench, task))}


async def list_tasks(call: Call, given: arguments.ListTasks) -> Result:
    def is_wanted(task: Task) -> bool:
        has_label = not given.label or given.label.casefold() in map(str.casefold, task.details.labels)
        return has_label and (task.status == given.status if given.status else not task.is_settled)

    read = call.bench.read
    return {
        "tasks": [
            task_line(read, task) for task in read.tasks.within([call.caller.project.id]) if is_wanted(task)
        ]
    }


async def get_next_task(call: Call, given: arguments.GetNextTask) -> Result:
    own = call.bench.read.sessions.find(id=call.caller.launched)
    names = [name for name in (_callers_harness(call), own.agent if own else None) if name]
    task = next_task(call.bench.read, call.caller.project.id, names)
    return {"task": task and whole_task(call.bench.read, task)}


async def create_task(call: Call, given: arguments.CreateTask) -> Result:
    steps, labels = tuple(map(Step, given.subtasks)), tuple(given.labels)
    details = Details(
        given.title, given.description, tuple(given.done_when), steps, given.priority, labels=labels
    )

    def effect(db: Queries) -> Result:
        task = insert_task(call.bench, db, "agent", call.caller.project.id, details, given.status)
        return task_line(db, apply_edit(call.bench, db, "agent", task, Edit(after=given.after)))

    return await call.commit(effect)


async def update_task(call: Call, given: arguments.UpdateTask) -> Result:
    task = call.task(given.task)
    own = call.bench.read.sessions.find(id=call.caller.launched or call.caller.within, task_id=task.id)
    if own and own.contends:
        raise Refusal(
            f"Other agents have {task.key} too, each on its own, so it stays as it is.",
            hint="Keep your steps in your plan, with report_progress.",
        )
    rewritten = given.model_dump(include={"title", "description", "priority", "labels"}, exclude_none=True)
    if rewritten and task.created_by != "agent":
        raise Refusal(
            f"The user wrote {task.key}, so only its sub-tasks are yours to change.",
            hint="Say what should change with report_progress.",
        )
    return await _edit(call, task, Edit(rewritten, None, given.add_subtasks, given.tick, given.untick))


async def connect_tasks(call: Call, given: arguments.ConnectTasks) -> Result:
    return await _edit(call, call.task(given.task), Edit(after=[given.after]))


async def disconnect_tasks(call: Call, given: arguments.DisconnectTasks) -> Result:
    return await _edit(call, call.task(given.task), Edit(not_after=[given.after]))


async def list_sessions(call: Call, given: arguments.ListSessions) -> Result:
    bench, caller = call.bench, call.caller
    if given.task:
        sessions = bench.read.sessions.of_task(call.task(given.task).id)
    else:
        sessions = listing.list_sessions(bench, caller.user, "current", caller.project.name)
    usages = bench.read.usage.of(sessions, bench.now())
    return {"sessions": [session_line(bench.read, session, usages[session.id]) for session in sessions]}


async def start_session(call: Call, given: arguments.StartSession) -> Result:
    task = call.task(given.task)
    require_free(case_of(call.bench.read, task), by_user=False)
    if not (harness := given.harness or task.details.assignee or _callers_harness(call)):
        raise Invalid(f"Nobody is named to do {task.key}.", hint="Give `harness`.")
    agent_named(call.bench, call.caller.user, harness)
    return await _raise_request(call, task, harness, given.message)


async def request_changes(call: Call, given: arguments.RequestChanges) -> Result:
    task = call.task(given.task)
    if task.status != "in_review" or not given.message.strip():
        raise Refusal(
            f"That needs a message, and a task in review; {task.key} is {task.status}.", "See get_task."
        )
    return await _raise_request(call, task, None, given.message)


async def _edit(call: Call, task: Task, edit: Edit) -> Result:
    def effect(db: Queries) -> Result:
        authorize_editing(call.bench, call.caller.user, db.tasks.get(id=task.id))
        return whole_task(db, apply_edit(call.bench, db, "agent", task, edit))

    return await call.commit(effect)


async def _raise_request(call: Call, task: Task, harness: str | None, text: str) -> Result:
    authorize_editing(call.bench, call.caller.user, task)  # or it would ask one who can't allow it

    def effect(db: Queries) -> Result:
        asker, now = call.caller.launched, call.bench.now()
        same = db.requests.pending(task_id=task.id, harness=harness, text=text)
        kind: RequestKind = "start_session" if harness else "request_changes"
        request = next(iter(same), None)
        if not request:
            request = Request(new_id(), task.project_id, asker, kind, task.id, harness, text, "pending", now)
            about = db.sessions.find(id=asker) or task
            announce(
                db, now, "agent", "request.raised", about, request=db.requests.add(request).id, kind=kind
            )
        return {
            "request": request.id,
            "next": "The user will allow or refuse it. Don't wait; get_task shows what came.",
        }

    return await call.commit(effect)


def _callers_harness(call: Call) -> str | None:
    own = call.bench.read.sessions.find(id=call.caller.launched)
    return own.harness if own else harness_of(call.caller.client)
