"""What the user does with work that was handed back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from roost.model.errors import Invalid, Refusal
from roost.model.lifecycle import SentBack, after
from roost.model.records import Session, User
from roost.model.reports import Feedback
from roost.model.tasks import Task
from roost.model.text import as_unicode
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.happenings import case_of, freed_by, happen
from roost.workbench.messages.queueing import queue
from roost.workbench.messages.send import see_off
from roost.workbench.sessions.resume import Resumption, resume
from roost.workbench.sessions.run import expect_pickup
from roost.workbench.sessions.stop import stop
from roost.workbench.tasks.briefing import return_message
from roost.workbench.tasks.write import Edit, edit_task


@dataclass(frozen=True)
class Reviewed:
    task: Task
    session: Session | None = None
    ready: list[Task] = field(default_factory=list)  # dependants that can now be started
    notices: list[str] = field(default_factory=list)


async def mark_done(bench: Workbench, actor: User, task: Task) -> Reviewed:
    task = await edit_task(bench, actor, task, Edit(status="done"))
    working = (s for s in bench.read.sessions.of_task(task.id) if s.stage == "open" and s.live)
    notices = [f"The session {s.id} is still on it; `roost stop {s.id}` stops it." for s in working]
    return Reviewed(task, ready=freed_by(bench.read, task), notices=notices)


async def send_back(
    bench: Workbench,
    actor: User,
    task: Task,
    kind: Literal["changes", "answer"],
    text: str,
    *,
    fresh: bool,
    environment: Mapping[str, str] | None,
) -> Reviewed:
    """Brings the agent back, in the same session."""
    authorize_in(bench, actor, "change", task.project_id)
    if not text.strip():
        raise Invalid("There is no text to send back.", hint="Say what to change, or give the answer.")
    feedback = Feedback(kind, as_unicode(text), bench.now())
    async with bench.lock(task.id):
        session = _last_to_hand_back(bench, task)
        after(
            case_of(bench.read, task), session.id, SentBack(feedback), bench.now()
        )  # before anything is stopped

        def record(db: Queries) -> None:
            record_feedback(bench, db, actor, session, feedback)

        notices: list[str] = []
        if session.outside and not fresh:
            async with bench.store.write() as db:
                record(db)
            notices.append(
                "Its agent runs outside roost. Tell it to call start_task, which returns your text."
            )
        elif session.live and not fresh:
            async with bench.store.write() as db:
                record(db)
                message = queue(
                    bench,
                    db,
                    actor,
                    db.sessions.get(id=session.id),
                    return_message(task, [feedback]),
                    now=False,
                )
            if (await see_off(bench, message)).state in ("queued", "sending"):
                notices.append("The agent gets it as soon as it can take a message.")
        else:
            await stop(bench, actor, session)
            prompt = return_message(task, [*session.course.feedback, feedback])
            how = Resumption(prompt, environment, fresh=fresh, with_start=record)
            started = await resume(bench, actor, session, how)
            notices += started.notices
    return Reviewed(bench.read.tasks.get(id=task.id), bench.read.sessions.get(id=session.id), notices=notices)


def _last_to_hand_back(bench: Workbench, task: Task) -> Session:
    sessions = bench.read.sessions.of_task(task.id)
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
