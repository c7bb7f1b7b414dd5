"""What a process's events do to its record and to its session."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Literal

from roost.model.activity import (
    AgentEvent,
    ConversationChanged,
    Exited,
    ModelReported,
    Status,
    status_after,
)
from roost.model.records import Process, Session, User
from roost.store.queries import Queries
from roost.workbench.events import announce


def apply_events(db: Queries, process: Process, events: Iterable[tuple[float, AgentEvent]]) -> None:
    session = db.sessions.find(id=process.session_id)
    for at, event in events:
        if isinstance(event, Exited):
            db.processes.change(process, ended=event.ending, ended_at=at, type_when_ready=None)
            about = session or db.worktrees.get(id=process.worktree_id)
            announce(db, at, "roost", "process.ended", about, process=process.id, **asdict(event.ending))
        # A shell says nothing of the session that it supports, and an earlier process nothing of a later.
        if session and session.process_id == process.id:
            session = _apply(db, at, session, event)


def set_status(
    db: Queries, at: float, actor: User | Literal["agent", "roost"], session: Session, status: Status
) -> Session:
    announce(db, at, actor, "session.activity", session, **asdict(status))
    return db.sessions.change(session, status=status, updated_at=at)


def _apply(db: Queries, at: float, session: Session, event: AgentEvent) -> Session:
    match event:
        case ConversationChanged(conversation) if conversation != session.conversation:
            announce(db, at, "agent", "session.conversation", session, conversation=conversation)
            return db.sessions.change(session, conversation=conversation, unheard_prompt=None)
        case ModelReported(model, effort) if (model, effort) != (
            session.reported_model,
            session.reported_effort,
        ):
            announce(db, at, "agent", "session.model", session, model=model, effort=effort)
            return db.sessions.change(session, reported_model=model, reported_effort=effort)
    status = status_after(session.status, event)
    if status == session.status:
        return session
    return set_status(db, at, "roost" if status.ended else "agent", session, status)
