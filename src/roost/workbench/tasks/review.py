"""What the user does with work that was handed back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from roost.model.errors import Invalid, Refusal
from roost.model.exchanges import Message
from roost.model.happenings import SentBack
from roost.model.lifecycle import after, awaiting_a_pick
from roost.model.records import Session, User
from roost.model.reports import Feedback
from roost.model.tasks import Task
from roost.model.text import as_unicode
from roost.store.queries import Queries
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.cloud.looking import look_briefly
from roost.workbench.events import announce
from roost.workbench.happenings import case_of, freed_by, happen
from roost.workbench.messages.queueing import queue
from roost.workbench.messages.send import see_off
from roost.workbench.opening.whereabouts import how_to_pass_on
from roost.workbench.sessions.changes import Change
from roost.workbench.sessions.resume import Resumption, resume
from roost.workbench.sessions.run import expect_pickup
from roost.workbench.sessions.stop import stop
from roost.workbench.tasks.briefing import return_message
from roost.workbench.tasks.write import Edit, edit_task


@dataclass(frozen=True)
class Reply:
    """The user's, to a hand-back."""

    kind: Literal["changes", "answer"]
    text: str
    fresh: bool  # in a new conversation
    environment: Mapping[str, str] | None


@dataclass(frozen=True)
class Reviewed:
    task: Task
    session: Session | None = None
    ready: list[Task] = field(default_factory=list)  # dependants that can now be started
    notices: list[str] = field(default_factory=list)


async def mark_done(bench: Workbench, actor: User, task: Task) -> Reviewed:
    away = [s for s in bench.read.sessions.of_task(task.id) if s.stage == "open" and s.cloud]
    task = await edit_task(bench, actor, task, Edit(status="done"))
    working = (s for s in bench.read.sessions.of_task(task.id) if s.stage == "open" and s.live)
    notices = [f"The session {s.id} is still on it; `roost stop {s.id}` stops it." for s in working]
    notices += [f"The session {s.id} is over here. If its cloud still works, stop it there." for s in away]
    return Reviewed(task, ready=freed_by(bench.read, task), notices=notices)


async def send_back(bench: Workbench, actor: User, task: Task, reply: Reply) -> Reviewed:
    authorize_in(bench, actor, "change", task.project_id)
    async with bench.lock(task.id):
        session = _last_to_hand_back(bench, task)
        notices = await bring_back(bench, actor, session, reply)
    return Reviewed(bench.read.tasks.get(id=task.id), bench.read.sessions.get(id=session.id), notices=notices)


async def bring_back(
    bench: Workbench,
    actor: User,
    session: Session,
    reply: Reply,
    along: Callable[[Queries, Message | None], None] = lambda db, message: None,
) -> list[str]:
    """For a caller that holds its task's lock. `along` commits with the reply. Returns notices."""
    authorize_steering(bench, actor, session)
    if not reply.text.strip():
        raise Invalid("There is no text to send back.", hint="Say what to change, or give the answer.")
    feedback = Feedback(reply.kind, as_unicode(reply.text), bench.now())
    case = case_of(bench.read, session)
    after(case, session.id, SentBack(feedback), bench.now())  # refused before anything is stopped

    def record(db: Queries) -> None:
        record_feedback(bench, db, actor, session, feedback)
        along(db, None)

    if session.outside and not reply.fresh:
        async with bench.store.write() as db:
            record(db)
        instead = ["With --fresh, an agent here goes on instead."] if session.cloud else []
        return [how_to_pass_on(session, "your text"), *instead]
    if session.live and not reply.fresh:
        async with bench.store.write() as db:
            record_feedback(bench, db, actor, session, feedback)
            text = return_message(case.task, [feedback])
            message = queue(bench, db, actor, db.sessions.get(id=session.id), text, now=False)
            along(db, message)
        is_waiting = (await see_off(bench, message)).state in ("queued", "sending")
        return ["The agent gets it as soon as it can take a message."] * is_waiting
    await stop(bench, actor, await look_briefly(bench, actor, session), to_resume=True)
    prompt = return_message(case.task, [*session.course.feedback, feedback])
    how = Resumption(prompt, reply.environment, fresh=reply.fresh, with_start=record)
    if reply.fresh and not (case.task or session.cloud):  # nothing else tells it what the work is
        how = replace(how, fresh=False, change=Change(why_a_brief="You asked for a fresh conversation."))
    return (await resume(bench, actor, session, how)).notices


def _last_to_hand_back(bench: Workbench, task: Task) -> Session:
    sessions = [each for each in bench.read.sessions.of_task(task.id) if not each.is_passed_over]
    if contender := next((each for each in sessions if each.contends and each.holds_its_task), None):
        raise awaiting_a_pick(task.key, contender)
    if handed_back := [each for each in sessions if each.course.hand_backs]:
        return min(handed_back, key=lambda each: each.course.is_superseded)
    hint = f"Tell its agent with `roost send {task.key} TEXT`." if sessions else "Start an agent on it first."
    raise Refusal(f"{task.key} has not been handed back.", hint)


def record_feedback(bench: Workbench, db: Queries, actor: User, session: Session, feedback: Feedback) -> None:
    now = bench.now()
    announce(db, now, actor, "session.sent_back", session, kind=feedback.kind, text=feedback.text)
    happen(db, now, actor, session.id, SentBack(feedback))
    expect_pickup(bench, db, session)
    if session.course.has_report and (report := db.reports.latest(session_id=session.id)):
        db.reports.change(report, feedback=(*report.feedback, feedback))
