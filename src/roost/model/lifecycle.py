"""The rules for a task and its sessions. Any happening may come twice, or late."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import assert_never

from roost.model.activity import AgentEvent, Ending, Status, Waiting, status_after
from roost.model.comparisons import Entry
from roost.model.errors import Refusal
from roost.model.happenings import (
    Accepted,
    Asking,
    Assigned,
    Closed,
    ConversationFound,
    Dequeued,
    HandedBack,
    Happening,
    Judged,
    MadeWay,
    NotAdmitted,
    PickedUp,
    PickupExpected,
    PickupOverdue,
    ProcessShowed,
    ProcessStarted,
    SentBack,
    Stirred,
    Troubled,
    UserSpoke,
)
from roost.model.minded_course import in_users_hands, minded_through
from roost.model.minding import Minding
from roost.model.records import Session
from roost.model.shown_status import with_run, with_status_shown
from roost.model.tasks import THE_USER, Outcome, Task, TaskStatus
from roost.model.trials import Verdict


@dataclass(frozen=True)
class Case:
    """A task with all its sessions, or one session that has no task."""

    task: Task | None
    sessions: tuple[Session, ...]


def after(case: Case, session_id: str, happening: Happening, at: float) -> Case:
    """Raises a `Refusal` for what can't happen now."""
    before = next(session for session in case.sessions if session.id == session_id)
    others = [each for each in case.sessions if each.id != session_id]
    session, task = _apply(before, case.task, _rival_among(others, before.course.entry), happening, at)
    session = with_status_shown(before, with_run(session, at), at)
    sessions = case.sessions
    if before.contends:
        task = _until_a_pick(case.task, task, happening, others)
    elif isinstance(happening, HandedBack):
        sessions = tuple(each.on_course(is_superseded=each.course.hand_backs > 0) for each in sessions)
    return Case(task, tuple(session if each.id == session_id else each for each in sessions))


def with_task_status(case: Case, status: TaskStatus) -> Case:
    """What the user sets. Only this way does anything become done."""
    assert case.task
    if status == case.task.status:
        return case
    sessions = tuple(_with_its_task(session, status) for session in case.sessions)
    return Case(replace(case.task, status=status, outcome=None, checks=None), sessions)


def _with_its_task(session: Session, status: TaskStatus) -> Session:
    """Nothing else would ever end one in a cloud or a desktop app."""
    if session.contends:
        return session
    if session.course.in_app and session.stage == "open" and status in ("done", "canceled"):
        session = replace(_not_expected(session), status=session.own_status).on_course(question=None)
        return replace(session, stage="done" if status == "done" else "closed")
    is_in_a_cloud = session.cloud and session.stage in ("open", "finished")
    if status == "done" and (session.stage == "finished" or is_in_a_cloud):
        return replace(session, stage="done")
    return replace(session, stage="closed") if status == "canceled" and is_in_a_cloud else session


def is_in_review(session: Session, task: Task | None) -> bool:
    """Whether what it handed back still counts. For a task it does, even once the session is closed."""
    if session.course.is_superseded or not session.course.hand_backs:
        return False
    return session.stage == "finished" or bool(task and task.status == "in_review" and task.checks)


def require_free(case: Case, entry: Entry | None = None, *, by_user: bool = True) -> None:
    """Before another session is made for the task, with that entry in a comparison."""
    _require_takeable(case.task, _rival_among(case.sessions, entry), by_user=by_user)


def _rival_among(others: Iterable[Session], entry: Entry | None) -> Session | None:
    """The contenders of one comparison hold their task together."""
    holders = (each for each in others if each.holds_its_task)
    return next((s for s in holders if not (entry and s.contends and s.is_in(entry.comparison_id))), None)


def _until_a_pick(
    was: Task | None, task: Task | None, happening: Happening, others: Iterable[Session]
) -> Task | None:
    """`task` is what would become of it, were the session its only one."""
    if isinstance(happening, HandedBack):
        return _moved(was, "in_progress")
    is_still_held = isinstance(happening, Closed) and any(each.holds_its_task for each in others)
    return was if is_still_held or isinstance(happening, Judged) else task


def _apply(
    session: Session, task: Task | None, rival: Session | None, happening: Happening, at: float
) -> tuple[Session, Task | None]:
    course = session.course
    match happening:
        case ProcessStarted(process_id):
            return _started(session, task, rival, process_id), task
        case ProcessShowed(process_id, event):
            return (_showed(session, task, event) if process_id == session.process_id else session), task
        case MadeWay():
            return (
                session.on_course(own=Status("starting"), question=None) if session.live else session
            ), task
        case Dequeued():
            return _dequeued(session), task
        case NotAdmitted(why):
            return (
                session.on_course(own=Status("waiting", Waiting("error", why))) if course.queued else session
            ), task
        case Troubled(reason):
            return session.on_course(trouble=reason), task
        case Assigned():
            _require_takeable(task, rival, by_user=True)
            return _reopened(session), _moved(task, "in_progress")
        case PickupExpected(by):
            return (session.on_course(pickup_due=by) if task and session.live else session), task
        case PickupOverdue():
            if course.pickup_due is None or at < course.pickup_due:
                return session, task
            return session.on_course(pickup_due=None, is_overdue=True), task
        case Stirred():
            return session.on_course(is_overdue=False), task
        case UserSpoke():
            return in_users_hands(session, to_talk=True), task
        case PickedUp():
            _require_takeable(task, rival, by_user=False)
            session = replace(session, unheard_prompt=None) if course.in_app else session
            return _reopened(_not_expected(session)), _moved(task, "in_progress")
        case ConversationFound():
            return replace(_not_expected(session), unheard_prompt=None), task
        case Asking(question):
            return (session if session.status.ended else session.on_course(question=question)), task
        case HandedBack(outcome, checks):
            _require_takeable(task, rival, by_user=False)
            finished = _finished(session, outcome).on_course(checks=checks, failed_checks="")
            finished = finished.on_course(halt=None, minding=Minding(handed_back_at=at))
            return finished, _moved(task, "in_review", outcome, checks)
        case Judged(verdict, failures):
            if not is_in_review(session, task):
                return session, task
            judged = replace(task, checks=verdict) if task and task.status == "in_review" else task
            return session.on_course(checks=verdict, failed_checks=failures), judged
        case SentBack(feedback):
            _require_takeable(task, rival, by_user=True)
            session = session if feedback.kind == "checks" else in_users_hands(session, to_talk=False)
            return _reopened(session).on_course(feedback=(*course.feedback, feedback)), _moved(
                task, "in_progress"
            )
        case Accepted():
            return (replace(session, stage="done") if session.stage == "finished" else session), task
        case Closed():
            if session.stage == "done":
                return session, task
            gives_back = task and task.status == "in_progress" and not rival
            closed = replace(_not_expected(_dequeued(session)), stage="closed").on_course(
                left_early=False, halt=None
            )
            return closed, _moved(task, "todo") if gives_back else task
        case _:
            assert_never(happening)


def _started(session: Session, task: Task | None, rival: Session | None, process_id: str) -> Session:
    if process_id == session.process_id:
        return session
    if session.stage == "closed":
        if task and rival:
            raise _being_worked_on(task, rival)
        session = _reopened(session)
    session = _not_expected(replace(session, process_id=process_id, outside=False, archived=False))
    turns = max(session.course.turns_since_hand_back, 1)  # one that handed back ended with its process
    return session.on_course(
        own=Status("starting"),
        queued=False,
        in_app=False,
        question=None,
        left_early=False,
        turns_since_hand_back=turns,
        wait_when_stopped=None,
        trouble=None,
    )


def _showed(session: Session, task: Task | None, event: AgentEvent) -> Session:
    was = session.own_status
    own = status_after(was, event)
    if own == was:
        return session
    session = minded_through(session, event).on_course(own=own)
    if own.activity == "working":
        return session.on_course(is_overdue=False)
    if own.waiting and own.waiting.kind == "turn_ended":
        return session.on_course(turns_since_hand_back=session.course.turns_since_hand_back + 1)
    if not own.ended:
        return session
    wait = session.wait if own.ended.how == "idle" else None
    session = _not_expected(session).on_course(question=None, wait_when_stopped=wait)
    if task and session.stage == "open" and own.ended.how in ("exited", "killed"):
        return replace(session, stage="closed").on_course(left_early=not task.is_settled)
    if session.harness and session.stage == "open" and own.ended.how == "exited" and own.ended.code:
        return session.on_course(left_early=True)
    return session


def _finished(session: Session, outcome: Outcome | None) -> Session:
    return replace(_not_expected(session), stage="finished").on_course(
        hand_backs=session.course.hand_backs + 1,
        has_report=outcome is not None,
        is_superseded=False,
        turns_since_hand_back=int(session.own_status.activity == "waiting"),
        feedback=(),
        left_early=False,
        note=None,
        concerns=(),
    )


def _dequeued(session: Session) -> Session:
    stopped = Status("ended", ended=Ending("stopped"))
    return session.on_course(queued=False, own=stopped) if session.course.queued else session


def _reopened(session: Session) -> Session:
    return replace(session, stage="open").on_course(left_early=False)


def _not_expected(session: Session) -> Session:
    return session.on_course(pickup_due=None, is_overdue=False, awaits_first_message=False)


def _moved(
    task: Task | None, status: TaskStatus, outcome: Outcome | None = None, checks: Verdict | None = None
) -> Task | None:
    return task and replace(task, status=status, outcome=outcome, checks=checks)


def _require_takeable(task: Task | None, rival: Session | None, *, by_user: bool) -> None:
    if not task:
        return
    if task.details.assignee == THE_USER:
        raise Refusal(
            f"{task.key} is the user's own task, which no agent may take.",
            hint=f"The user can give it away with `roost task edit {task.key} --assignee HARNESS`.",
        )
    if rival:
        raise _being_worked_on(task, rival)
    if task.is_settled and not by_user:
        raise Refusal(
            f"{task.key} is {task.status}.",
            hint=f"Only the user can reopen it, with `roost task edit {task.key} --status todo`.",
        )


def awaiting_a_pick(subject: str, contender: Session) -> Refusal:
    """`subject` names it, or its task."""
    assert contender.course.entry
    key = contender.course.entry.comparison_id
    return Refusal(
        f"{subject} is in a comparison, and no contender has been picked.",
        hint=f"`roost compare show {key}` names them. Pick one, or run `roost compare drop {key}`.",
    )


def _being_worked_on(task: Task, by: Session) -> Refusal:
    if by.contends:
        return awaiting_a_pick(task.key, by)
    return Refusal(
        f"{task.key} is already being worked on, by the session {by.id}.",
        hint=f"Go on there with `roost rejoin {by.id}`, or free the task with `roost close {by.id}`.",
    )
