"""Moving a session's work along by hand. None of this touches its process."""

from roost.model.errors import Refusal
from roost.model.happenings import Assigned, Closed, HandedBack
from roost.model.lifecycle import awaiting_a_pick
from roost.model.records import Session, User
from roost.model.tasks import Task
from roost.store.queries import Queries
from roost.workbench.access import authorize_editing, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checks.plan import begin_trial, plan_for_hand_back, verdict_until_settled
from roost.workbench.events import Doer, announce
from roost.workbench.happenings import happen
from roost.workbench.messages.states import fail_unsent


async def finish(bench: Workbench, actor: User, session: Session) -> Session:
    """Hands back with no report, so the task's dependants wait until it is marked done."""
    authorize_steering(bench, actor, session)
    is_still_away = session.cloud and not session.cloud.fetched  # checks would only judge its base
    task = bench.read.tasks.find(id=session.task_id)
    trials = [] if is_still_away else await plan_for_hand_back(bench, session, task)
    async with bench.store.write() as db:
        if (session := db.sessions.get(id=session.id)).stage in ("finished", "done"):
            return session
        session = happen(db, bench.now(), actor, session.id, HandedBack(None, verdict_until_settled(trials)))
        for trial in trials:
            begin_trial(bench, db, actor, trial)
        return session


async def close(bench: Workbench, actor: User, session: Session) -> Session:
    authorize_steering(bench, actor, session)
    async with bench.store.write() as db:
        if db.sessions.get(id=session.id).status.ended:  # a message that waits for a seat would reopen it
            fail_unsent(db, bench.now(), session, "The session was closed first.")
        return happen(db, bench.now(), actor, session.id, Closed())


async def attach_to_task(bench: Workbench, actor: User, session: Session, task: Task) -> Session:
    authorize_steering(bench, actor, session)
    async with bench.store.write() as db:
        authorize_editing(bench, actor, task)
        return assign(bench, db, actor, db.sessions.get(id=session.id), task)


def assign(bench: Workbench, db: Queries, doer: Doer, session: Session, task: Task) -> Session:
    if session.project_id != task.project_id:
        raise Refusal(
            f"{task.key} belongs to another project.", hint="Choose a session of the task's project."
        )
    if session.course.reviews:
        raise Refusal(
            f"The session {session.id} only reviews.", hint=f"{task.key} needs a session of its own."
        )
    entry = session.course.entry
    if session.contends and entry and db.comparisons.get(id=entry.comparison_id).task_id != task.id:
        raise awaiting_a_pick(f"The session {session.id}", session)
    if session.task_id not in (None, task.id):
        other = db.tasks.get(id=session.task_id).key
        raise Refusal(
            f"The session {session.id} is for {other}.", hint=f"{task.key} needs a session of its own."
        )
    now = bench.now()
    if not session.task_id:
        db.sessions.change(session, task_id=task.id)
        announce(db, now, doer, "session.task", session, task=task.key)
    session = happen(db, now, doer, session.id, Assigned())
    task = db.tasks.get(id=task.id)
    if (details := task.given_to(session.harness, session.agent)) != task.details and not session.contends:
        db.tasks.change(task, details=details)
    return session
