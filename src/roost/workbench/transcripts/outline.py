"""The parts that follow from a session's status, and so are alike for every harness."""

from dataclasses import replace

from roost.agents.registry import adapter_of
from roost.model.activity import FAILURES, TurnEnded, Waiting
from roost.model.happenings import Happening, MadeWay, ProcessShowed
from roost.model.intents import Answer
from roost.model.records import Session, new_id
from roost.model.transcript import Ask, AskState, Notice, Plan, RunOutcome, Summary, closed
from roost.store.queries import Queries

_STATES: dict[str | None, AskState] = {"allow": "allowed", "always": "allowed", "deny": "denied"}


def outline(db: Queries, at: float, was: Session, now: Session, happening: Happening) -> None:
    if not now.harness and not now.outside:
        return
    has_stopped = now.status.ended and not was.status.ended
    is_run_over = was.is_in_a_run and not now.is_in_a_run
    if is_run_over or has_stopped or isinstance(happening, MadeWay):
        for passage in db.passages.still_open(now.id):
            if passage.at <= at and not isinstance(passage.part, Ask):
                db.passages.put(now, passage.key, closed(passage.part))
    if now.course.spell != was.course.spell:
        _note_the_wait(db, at, was, now)
    if has_stopped and _ended_badly(now) and now.course.evidence:
        add_notice(db, at, now, now.course.evidence.text)
    if is_run_over:
        key, seconds = f"run-{new_id()}", max(at - (was.course.run_began or at), 0)
        db.passages.put(now, key, Summary(key, at, _outcome(now, happening), seconds))
        recount(db, now)


def add_notice(db: Queries, at: float, session: Session, text: str) -> None:
    key = f"notice-{new_id()}"
    db.passages.put(session, key, Notice(key, at, text))


def note_plan(db: Queries, at: float, session: Session) -> None:
    """The one that it gave through `report_progress`."""
    key = f"plan-{new_id()}"
    db.passages.put(session, key, Plan(key, at, session.course.plan))


def note_answer(db: Queries, session: Session, given: Answer) -> None:
    """`session` is as it was while it waited."""
    passage = db.passages.find(session_id=session.id, key=_wait_key(session))
    if passage and isinstance(ask := passage.part, Ask):
        state = _STATES.get(given.decision, "answered")
        db.passages.put(session, passage.key, replace(ask, state=state, answer=given.text or None))


def recount(db: Queries, session: Session) -> None:
    """Bring the last summary up to date: a harness may report its usage after its turn has ended."""
    if not (latest := db.passages.last_of_kind(session.id, "summary", 2)):
        return
    last, summary, began = latest[0], latest[0].part, latest[1].at if latest[1:] else 0
    assert isinstance(summary, Summary)
    turns, tokens = db.usage.between(session.id, began, summary.at)
    summary = replace(summary, tokens=tokens, turns=turns if _counts_turns(last.harness) else None)
    # A cost is a running total with no time, so during a run it can't be told whose it is.
    if not session.is_in_a_run and (total := db.usage.of([session], 0)[session.id].dollars):
        others = db.passages.dollars_summed_up(session.id) - (summary.dollars or 0)
        summary = replace(summary, dollars=max(round(total - others, 8), 0) or None)
    db.passages.put(session, last.key, summary)


def _counts_turns(harness: str | None) -> bool:
    return bool(harness and adapter_of(harness).facts.reports_each_response)


def _note_the_wait(db: Queries, at: float, was: Session, now: Session) -> None:
    if over := db.passages.find(session_id=now.id, key=_wait_key(was)):
        db.passages.put(now, over.key, closed(over.part))
    match now.status.waiting, _wait_key(now):
        case Waiting("permission" | "question" as kind, reason, _, choices), key:
            db.passages.put(now, key, Ask(key, at, kind, reason, choices))
        case Waiting(kind, reason), key if kind in FAILURES:
            db.passages.put(now, key, Notice(key, at, reason))


def _wait_key(session: Session) -> str:
    """The id of the inbox's item, by which a client can answer this wait and no later one."""
    return f"{session.id}-w{session.course.spell}"


def _ended_badly(session: Session) -> bool:
    ended = session.status.ended
    return bool(ended and ended.how not in ("stopped", "idle") and (ended.how, ended.code) != ("exited", 0))


def _outcome(now: Session, happening: Happening) -> RunOutcome:
    match happening:
        case ProcessShowed(_, TurnEnded(interrupted=False)):
            return "completed"
    waiting = now.own_status.waiting
    return "failed" if _ended_badly(now) or (waiting and waiting.kind in FAILURES) else "interrupted"
