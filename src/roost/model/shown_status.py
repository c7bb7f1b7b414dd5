"""The status that a session shows, and how long it has been at work."""

from dataclasses import replace

from roost.model.activity import Status, Waiting
from roost.model.minded_course import with_new_run
from roost.model.records import Session

_NOT_PICKED_UP = Waiting("first_message", "It has not picked up its task with start_task")
UNSENT = Waiting("first_message", "Send the first message in its desktop app")
_AT_REST = ("turn_ended", "input")


def with_run(session: Session, at: float) -> Session:
    own, began = session.own_status, session.course.run_began
    if own.is_at_rest or own.activity in ("starting", "ended"):
        return session.on_course(run_began=None)
    begins = own.activity == "working" or (own.waiting and own.waiting.kind in ("permission", "question"))
    is_new = begins and began is None and session.harness
    return with_new_run(session).on_course(run_began=at) if is_new else session


def with_status_shown(before: Session, session: Session, at: float) -> Session:
    own, course = session.own_status, session.course
    has_own_reason = own.ended or (own.waiting and own.waiting.kind not in _AT_REST)
    unbegun = UNSENT if course.awaits_first_message else _NOT_PICKED_UP if course.is_overdue else None
    waiting = None if has_own_reason else course.question or unbegun
    status = Status("waiting", waiting) if waiting else own
    if course.trouble and session.process_id and not own.ended:
        status = Status("unknown")
    if status == before.status:
        return session
    since = course.since or before.updated_at
    worked = max(at - since, 0) if before.status.activity == "working" else None
    # A limit whose reset time is learned later is still the same spell.
    goes_on = (
        status.waiting
        and before.status.waiting
        and status.waiting.kind == before.status.waiting.kind == "limit"
    )
    return replace(session, status=status).on_course(
        own=own,
        since=since if goes_on else max(at, since),
        spell=course.spell + (not goes_on),
        working_seconds=course.working_seconds if worked is None else (course.working_seconds or 0) + worked,
    )
