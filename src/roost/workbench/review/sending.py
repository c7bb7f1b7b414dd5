"""Sending comments to an agent. They become `sent` in the transaction that stores what carries them."""

from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from roost.model.errors import Refusal
from roost.model.exchanges import Message
from roost.model.happenings import SentBack, UserSpoke
from roost.model.lifecycle import after
from roost.model.records import Session, User
from roost.model.reports import Feedback
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.happenings import case_of, happen
from roost.workbench.messages.queueing import queue
from roost.workbench.messages.send import see_off
from roost.workbench.opening.whereabouts import how_to_pass_on
from roost.workbench.review.anchors import Placed, place_for_an_agent
from roost.workbench.review.comments import comments_lock
from roost.workbench.review.wording import batch_message, spelled_out
from roost.workbench.sessions.idling import wake
from roost.workbench.sessions.resume import Resumption, resume_with_lock
from roost.workbench.sessions.run import Started
from roost.workbench.tasks.review import record_feedback


@dataclass(frozen=True)
class Sent:
    session: Session
    comments: Sequence[Placed] = ()
    message: Message | None = None
    started: Started | None = None  # if it had ended
    notices: list[str] = field(default_factory=list)


async def send_comments(
    bench: Workbench, actor: User, session: Session, numbers: Collection[int] | None, how: Resumption
) -> Sent:
    """Those that are pending, or those of them that are named. `how` is for a session that has ended."""
    authorize_steering(bench, actor, session)
    worktree = bench.read.worktrees.get(id=session.worktree_id)
    task_lock = bench.lock(session.task_id) if session.task_id else nullcontext()
    async with comments_lock(bench, worktree.id), task_lock, bench.lock(session.id):
        pending = bench.read.comments.within(worktree.id, state="pending")
        placed = await place_for_an_agent(
            bench, actor, [c for c in pending if numbers is None or c.number in numbers]
        )
        session = bench.read.sessions.get(id=session.id)
        if placed:
            sent = await _Batch(bench, actor, session, placed).send(how)
        elif not session.live and _owes_first_message(bench.read, session):
            started = await resume_with_lock(bench, actor, session, how)
            sent = Sent(started.session, started=started)
        else:
            raise _nothing_to_send(bench.read, session, worktree.name)
    message = await see_off(bench, sent.message) if sent.message and not sent.started else sent.message
    comments = [replace(each, comment=bench.read.comments.get(number=each.comment.number)) for each in placed]
    return replace(sent, session=bench.read.sessions.get(id=session.id), comments=comments, message=message)


class _Batch:
    def __init__(self, bench: Workbench, actor: User, session: Session, placed: Sequence[Placed]) -> None:
        self._bench, self._actor, self._session, self._placed = bench, actor, session, placed
        self._feedback = Feedback("changes", spelled_out(placed), bench.now())
        self._task = bench.read.tasks.find(id=session.task_id)
        self._reopens = session.stage != "open" and bool(session.task_id or session.course.hand_backs)
        self._text = batch_message(self._feedback.text, is_reopened=self._reopens, task=self._task)
        self._message: Message | None = None

    async def send(self, how: Resumption) -> Sent:
        bench, session, notices = self._bench, self._session, []
        if self._reopens:  # refused before anything is started
            after(case_of(bench.read, session), session.id, SentBack(self._feedback), bench.now())
            notices.append(f"{self._task.key} is in progress again." if self._task else "It is open again.")
        if not session.live and not session.outside:
            how = replace(how, prompt=None if session.chat else self._text, with_start=self._store_with_start)
            started = await resume_with_lock(bench, self._actor, session, how)
            return Sent(session, message=self._message, started=started, notices=notices)
        async with bench.store.write() as db:
            self._store(db, as_message=not session.outside)
        if session.outside:
            notices.append(how_to_pass_on(session, "them"))
        elif session.chat:  # it may just have been stopped for being idle
            await wake(bench, session, how.environment)
        return Sent(session, message=self._message, notices=notices)

    def _store_with_start(self, db: Queries) -> None:
        session = db.sessions.get(id=self._session.id)
        self._store(db, as_message=session.chat)
        if not session.chat and self._text not in (session.unheard_prompt or ""):
            # A terminal gets it with its command. Until it is heard, each resume gives it again.
            unheard = "\n\n".join(filter(None, [session.unheard_prompt, self._text]))
            db.sessions.change(session, unheard_prompt=unheard)

    def _store(self, db: Queries, *, as_message: bool) -> None:
        bench, actor, session = self._bench, self._actor, db.sessions.get(id=self._session.id)
        if self._reopens or session.outside:
            record_feedback(bench, db, actor, session, self._feedback)
        else:
            happen(db, bench.now(), actor, session.id, UserSpoke())
        self._message = self._queue(db, session) if as_message else None
        mark_sent(db, bench.now(), actor, session, self._placed, self._message)

    def _queue(self, db: Queries, session: Session) -> Message:
        """They join a batch that is still in the queue, so that a busy agent gets one."""
        bench, actor = self._bench, self._actor
        carriers = {
            comment.message_number for comment in db.comments.within(session.worktree_id, state="sent")
        }
        queued = db.messages.in_state("queued", session_id=session.id, owner_id=actor.id)
        if self._reopens or not (earlier := next((each for each in queued if each.number in carriers), None)):
            return queue(bench, db, actor, session, self._text, now=False)
        message = db.messages.change(earlier, text=f"{earlier.text}\n\n{self._feedback.text}")
        announce(db, bench.now(), actor, "message.edited", session, message=message.number, text=message.text)
        return message


def mark_sent(
    db: Queries, at: float, actor: User, session: Session, placed: Sequence[Placed], message: Message | None
) -> None:
    number = message.number if message else None
    for each in placed:
        db.comments.change(each.comment, state="sent", sent_to=session.id, message_number=number)
    numbers = [each.comment.number for each in placed]
    announce(db, at, actor, "comments.sent", session, comments=numbers, message=number)


def _owes_first_message(db: Queries, session: Session) -> bool:
    sent = db.comments.within(session.worktree_id, state="sent", sent_to=session.id, message_number=None)
    return bool(sent and session.unheard_prompt)


def _nothing_to_send(db: Queries, session: Session, name: str) -> Refusal:
    if db.comments.within(session.worktree_id, state="draft"):
        hint = f"Drafts are not sent until you accept them; `roost comments {name}` lists them."
    else:
        go_on = f"send {session.id} TEXT" if session.live else f"resume {session.id}"
        hint = f"Write one with `roost comment {name} TEXT`, or go on without: `roost {go_on}`."
    return Refusal(f"No comment on {name} waits to be sent.", hint)
