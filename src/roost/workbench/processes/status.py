"""What a process's events do to its record, its session and its messages."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace

from roost.model.activity import AgentEvent, ConversationChanged, Ending, Exited, Heard, ModelReported, Ready
from roost.model.course import Evidence
from roost.model.happenings import MadeWay, ProcessShowed, Stirred, UserSpoke
from roost.model.masking import Mask
from roost.model.records import Process, Session
from roost.model.text import as_unicode
from roost.model.transcript import storable
from roost.store.queries import Queries
from roost.workbench.events import announce
from roost.workbench.happenings import IN_ITS_TERMINAL, Grounds, answer_question, happen
from roost.workbench.messages.states import claim_next, fail_unsent, take_receipt
from roost.workbench.minding.readings import note_limit
from roost.workbench.variables.hiding import hidden


@dataclass(frozen=True)
class Seen:
    at: float
    event: AgentEvent | Stirred
    grounds: Grounds


def seen_to_end(at: float, ending: Ending, why: str) -> Seen:
    return Seen(at, Exited(ending), Grounds(Evidence("process", why), "its process ended"))


def apply_events(db: Queries, process: Process, sightings: Iterable[Seen], mask: Mask) -> None:
    session = db.sessions.find(id=process.session_id)
    for raw in sightings:
        seen = storable(hidden(mask, raw))
        if isinstance(raw.event, Heard):  # a receipt is compared with the message as it was sent
            seen = replace(seen, event=raw.event)
        if isinstance(event := seen.event, Exited):
            process = db.processes.get(id=process.id)  # for why it was stopped
            if process.ended and process.incarnation:  # with its workspace
                continue
            if (event.ending.how, process.stopped_for) == ("stopped", "idle"):
                seen = replace(seen, event=(event := Exited(replace(event.ending, how="idle"))))
            db.processes.change(process, ended=event.ending, ended_at=seen.at, type_when_ready=None)
            about = session or db.worktrees.get(id=process.worktree_id)
            announce(db, seen.at, "roost", "process.ended", about, process=process.id, **asdict(event.ending))
        # A shell says nothing of the session that it supports, and an earlier process nothing of a later.
        if session and session.process_id == process.id:
            session = _apply(db, process, session, seen, mask)


def _apply(db: Queries, process: Process, session: Session, seen: Seen, mask: Mask) -> Session:
    at = seen.at
    match seen.event:
        case ConversationChanged(conversation):
            if conversation == session.conversation:
                return session
            announce(db, at, "agent", "session.conversation", session, conversation=conversation)
            return db.sessions.change(session, conversation=conversation, unheard_prompt=None)
        case ModelReported(model, effort):
            if (model, effort) == (session.reported_model, session.reported_effort):
                return session
            announce(db, at, "agent", "session.model", session, model=model, effort=effort)
            return db.sessions.change(session, reported_model=model, reported_effort=effort)
        case Heard(text):
            if session.unheard_prompt:
                session = db.sessions.change(session, unheard_prompt=None)
            is_typed = not take_receipt(db, at, session, text) and seen.grounds.clears_by == IN_ITS_TERMINAL
            for question in db.questions.pending(session_id=session.id)[:1] if is_typed else ():
                owner = db.users.get(id=session.owner_id)
                return answer_question(db, at, owner, question, mask.text(as_unicode(text)), IN_ITS_TERMINAL)
            return (
                happen(db, at, db.users.get(id=session.owner_id), session.id, UserSpoke())
                if is_typed
                else session
            )
        case Stirred() as stirred:
            return happen(db, at, "agent", session.id, stirred, seen.grounds)
        case Ready() if process.chat and claim_next(db, session):
            return session  # it isn't waiting for the user
        case Exited() as exited:
            fail_unsent(db, at, session, keep_queued=bool(process.stopped_for))
            if process.stopped_for == "successor":
                return happen(db, at, "roost", session.id, MadeWay(), seen.grounds)
            return happen(db, at, "roost", session.id, ProcessShowed(process.id, exited), seen.grounds)
        case event:
            note_limit(db, at, session, event)
            return happen(db, at, "agent", session.id, ProcessShowed(process.id, event), seen.grounds)
