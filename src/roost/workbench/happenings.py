"""Storing what the rules of `model.lifecycle` make of a happening, with an event for each change."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from roost.model.activity import Waiting
from roost.model.course import Evidence
from roost.model.exchanges import Question
from roost.model.happenings import Asking, Happening
from roost.model.intents import Answer
from roost.model.lifecycle import Case, after
from roost.model.records import Session
from roost.model.tasks import Task
from roost.store.queries import Queries
from roost.workbench.events import Doer, announce
from roost.workbench.transcripts.outline import note_answer, outline

IN_ITS_TERMINAL, IN_ROOST = "answered in its terminal", "answered in roost"


@dataclass(frozen=True)
class Grounds:
    evidence: Evidence
    clears_by: str = "the agent went on"  # said if this ends a wait


def happen(
    db: Queries, at: float, doer: Doer, session_id: str, happening: Happening, grounds: Grounds | None = None
) -> Session:
    """Returns the session as it is afterwards."""
    before = case_of(db, was := db.sessions.get(id=session_id))
    keep(db, at, doer, before, after(before, session_id, happening, at), grounds)
    outline(db, at, was, session := db.sessions.get(id=session_id), happening)
    return session


def show_question(db: Queries, at: float, doer: Doer, session_id: str, clears_by: str) -> Session:
    """After one of its questions was asked or settled."""
    oldest = next(iter(db.questions.pending(session_id=session_id)), None)
    waiting = Waiting("question", oldest.text, choices=oldest.choices) if oldest else None
    evidence = Evidence("tool", f"ask_user: {oldest.text}") if oldest else Evidence("roost", clears_by)
    return happen(db, at, doer, session_id, Asking(waiting), Grounds(evidence, clears_by))


def answer_question(db: Queries, at: float, doer: Doer, question: Question, text: str, how: str) -> Session:
    db.questions.change(question, state="answered", answer=text)
    asker = db.sessions.get(id=question.session_id)
    if asker.status.waiting == asker.course.question:
        note_answer(db, asker, Answer(text=text))
    session = show_question(db, at, doer, question.session_id, how)
    announce(db, at, doer, "question.answered", session, question=question.id, answer=text)
    return session


def case_of(db: Queries, about: Session | Task) -> Case:
    if isinstance(about, Task):
        return Case(db.tasks.get(id=about.id), tuple(db.sessions.of_task(about.id)))
    if not about.task_id or about.deleted:
        return Case(None, (about,))
    return Case(db.tasks.get(id=about.task_id), tuple(db.sessions.of_task(about.task_id)))


def keep(db: Queries, at: float, doer: Doer, before: Case, now: Case, grounds: Grounds | None = None) -> None:
    for was, session in zip(before.sessions, now.sessions, strict=True):
        _keep_session(db, at, doer, was, session, grounds or Grounds(Evidence("roost", "")))
    if before.task and now.task and now.task != before.task:
        _keep_task(db, at, doer, before.task, now.task)


def _keep_session(
    db: Queries, at: float, doer: Doer, was: Session, session: Session, grounds: Grounds
) -> None:
    if session.stage != was.stage or session.course.hand_backs != was.course.hand_backs:
        announce(db, at, doer, "session.stage", session, stage=session.stage)
    if session.status != was.status or session.process_id != was.process_id:
        session = session.on_course(evidence=grounds.evidence)
        has_cleared = was.status.waiting and session.status.activity != "waiting"
        cleared = grounds.clears_by if has_cleared else None
        announce(db, at, doer, "session.activity", session, **asdict(session.status), cleared=cleared)
    if was.course.halt and not session.course.halt:
        announce(db, at, doer, "session.released", session)
    if session.own_status.ended or session.process_id != was.process_id:
        for question in db.questions.pending(session_id=session.id):
            db.questions.change(question, state="withdrawn")
    if changes := _changes(was, session):
        is_news = "status" in changes or "stage" in changes
        db.sessions.change(was, **changes, **({"updated_at": at} if is_news else {}))


def _keep_task(db: Queries, at: float, doer: Doer, was: Task, task: Task) -> None:
    db.tasks.change(was, **_changes(was, task), updated_at=at)
    announce(db, at, doer, "task.status", task, status=task.status, outcome=task.outcome)
    if not was.frees_dependants:
        for freed in freed_by(db, task):
            announce(db, at, "roost", "task.ready", freed, after=task.key)


def freed_by(db: Queries, task: Task) -> list[Task]:
    """Its dependants that can now be started."""
    waiting = (each for each in db.tasks.dependants(task.id) if each.status in ("backlog", "todo"))
    return [each for each in waiting if not db.tasks.waits_for(each.id)] if task.frees_dependants else []


def _changes(was: Session | Task, now: Session | Task) -> dict[str, Any]:
    values = {field.name: getattr(now, field.name) for field in fields(now)}
    return {name: value for name, value in values.items() if value != getattr(was, name)}
