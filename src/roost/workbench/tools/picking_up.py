"""start_task and report_progress."""

from roost.model.course import Evidence, Note
from roost.model.errors import Invalid
from roost.model.happenings import PickedUp
from roost.model.lifecycle import require_free
from roost.model.records import Session
from roost.model.tasks import Step, Task
from roost.store.queries import Queries
from roost.workbench.access import authorize_editing
from roost.workbench.checkpoints.automatic import checkpoint_members
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.events import announce
from roost.workbench.happenings import Grounds, case_of, happen
from roost.workbench.sessions.outside import draft_outside_session
from roost.workbench.sessions.stages import assign
from roost.workbench.tasks.briefing import missing_servers
from roost.workbench.tools.arguments import Environment, ReportProgress, StartTask
from roost.workbench.tools.briefs import whole_task
from roost.workbench.tools.call import Call, Result
from roost.workbench.transcripts.outline import note_plan
from roost.workbench.worktrees.workspace import open_workspace

_MOST_CONCERNS = 10
_TICK = "Tick sub-tasks as you finish them, and add those that you find, with update_task."
_HOW_TO_WORK = [
    "Share your plan with report_progress, and again as steps get done.",
    _TICK,
    "File what is unrelated as a new task with create_task, and don't do it now.",
    "Attach a screenshot of each visible change with attach_image.",
    "If you can't go on without the user, call ask_user.",
]
_HOW_TO_HAND_BACK = (
    "Call finish_task with a summary, an outcome (done, partial or blocked), a verdict (met, partly or "
    "not_met) and a note for each Done-when item, and how to check your work. Claim only what you have "
    "seen. Then end your turn: the user reviews it, and only they mark it done."
)


async def start_task(call: Call, given: StartTask) -> Result:
    session, task = call.subject(given)
    session = session or await draft_session(call, task, "An agent outside roost")
    if session.outside and not call.bench.read.checkpoints.first_of(session):
        async with open_workspace(call.bench, session.worktree_id) as workspace:
            if workspace.checkouts:  # what its report's files will be compared with
                await checkpoint_members(call.bench, session.worktree_id, "launch", session.id)
                await take_checkpoint(call.bench, workspace, "launch", session.id)

    def effect(db: Queries) -> Result:
        key, now = take_up(call, db, session, task, "start_task").id, call.bench.now()
        current = happen(
            db, now, "agent", key, PickedUp(), Grounds(Evidence("tool", "start_task"), "it picked up")
        )
        current = _with_environment(db, current, given.environment or Environment())
        announce(db, now, "agent", "session.picked_up", current, model=current.reported_model)
        return _briefing(db, current, task and db.tasks.get(id=task.id))

    return await call.commit(effect)


async def report_progress(call: Call, given: ReportProgress) -> Result:
    key = call.session(given).id
    if not given.message.strip() and given.plan is None:
        raise Invalid("There is nothing to report.", hint="Give a `message`, a `plan`, or both.")

    def effect(db: Queries) -> Result:
        session, now = db.sessions.get(id=key), call.bench.now()
        if given.plan is not None:
            steps = (
                Step(each) if isinstance(each, str) else Step(each.step, each.done) for each in given.plan
            )
            earlier, session = session.course.plan, session.on_course(plan=tuple(steps))
            if session.course.plan not in ((), earlier):
                note_plan(db, now, session)
        if given.message.strip():
            session = _with_note(session, Note(given.kind, given.message, now))
        db.sessions.change(session, course=session.course)
        plan = session.course.plan
        done = f"{sum(step.done for step in plan)} of {len(plan)} done" if plan else None
        announce(
            db, now, "agent", "session.progress", session, kind=given.kind, message=given.message, plan=done
        )
        return {"recorded": True} | ({"plan": done} if done else {})

    return await call.commit(effect)


async def draft_session(call: Call, task: Task | None, title: str) -> Session:
    bench, caller = call.bench, call.caller
    if task:  # refused before a worktree is made of its folder
        require_free(case_of(bench.read, task), by_user=False)
    title = task.details.title if task else title
    return await draft_outside_session(
        bench, caller.user, caller.project, caller.folder, caller.client, title
    )


def take_up(call: Call, db: Queries, session: Session, task: Task | None, tool: str) -> Session:
    """Store the session if it is a draft, and give it the task if it has none."""
    if not db.sessions.find(id=session.id):
        session = db.sessions.add(session)
        why = f"An agent outside roost called {tool}"
        announce(
            db,
            call.bench.now(),
            "agent",
            "session.created",
            session,
            title=session.title,
            harness=session.harness,
            why=why,
        )
    if task and not session.task_id:
        authorize_editing(call.bench, call.caller.user, task)
        require_free(case_of(db, task), by_user=False)
        return assign(call.bench, db, "agent", db.sessions.get(id=session.id), task)
    return session


def _with_note(session: Session, note: Note) -> Session:
    concerns = session.course.concerns
    if note.kind != "progress" and all(each.text != note.text for each in concerns):
        concerns = (*concerns, note)[-_MOST_CONCERNS:]
    return session.on_course(note=note, concerns=concerns)


def _with_environment(db: Queries, session: Session, told: Environment) -> Session:
    """What the harness says of the model outranks what the model believes."""
    if told.mcp_servers is not None:
        session = session.on_course(reported_servers=tuple(told.mcp_servers))
    model = session.reported_model or told.model
    return db.sessions.change(session, course=session.course, reported_model=model)


def _briefing(db: Queries, session: Session, task: Task | None) -> Result:
    report = db.reports.latest(task_id=task.id) if task else None
    feedback = session.course.feedback or (report.feedback if report else ())
    briefing: Result = {}
    for name, kind in (("requested_changes", "changes"), ("answers", "answer"), ("failed_checks", "checks")):
        if texts := [each.text for each in feedback if each.kind == kind]:
            briefing[name] = texts
    briefing |= {"session": session.id, "task": task and whole_task(db, task)}
    if task and (missing := _missing_servers(session, task)):
        briefing["missing_mcp_servers"] = missing
    how_to_work = [line for line in _HOW_TO_WORK if not (session.contends and line == _TICK)]
    return briefing | {"how_to_work": how_to_work, "how_to_hand_back": _HOW_TO_HAND_BACK}


def _missing_servers(session: Session, task: Task) -> list[Result]:
    configured, reported = session.course.configured_servers, session.course.reported_servers
    if configured is None and reported is None:
        return []

    def why(name: str) -> str:
        if configured is None:
            return "It is not among those that you named."
        if name in missing_servers(task, configured):
            return f"It is not configured for {session.harness}."
        return "It is configured, and you don't have it: it may have failed to start, or need a sign-in."

    present = reported if reported is not None else configured or ()
    return [{"name": name, "why": why(name)} for name in missing_servers(task, present)]
