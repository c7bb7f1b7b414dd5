"""A message's way from queued to delivered."""

from typing import Any

from roost.model.exchanges import Message, MessageState
from roost.model.records import Session
from roost.store.queries import Queries
from roost.workbench.events import announce
from roost.workbench.review.returning import return_comments


def move(
    db: Queries, at: float, session: Session, message: Message, state: MessageState, **more: Any
) -> None:
    db.messages.change(message, state=state, **more)
    if state == "failed":
        return_comments(db, at, session, message)
    if state not in ("queued", "sending"):
        announce(
            db, at, "roost", f"message.{state}", session, message=message.number, cause=more.get("problem")
        )


def take_receipt(db: Queries, at: float, session: Session, heard: str) -> bool:
    """Returns whether it was for a message of roost's. One that comes late still counts."""
    for message in reversed(db.messages.in_state("sending", "unconfirmed", session_id=session.id)):
        if message.is_receipted_by(heard):
            move(db, at, session, message, "delivered", problem=None)
            return True
    return False


def next_to_go(db: Queries, session_id: str | None) -> Message | None:
    unsent = db.messages.in_state("queued", "sending", session_id=session_id)
    return min(unsent, key=lambda message: (message.state != "sending", not message.now), default=None)


def claim_next(db: Queries, session: Session) -> bool:
    """Returns whether there is one. It can then no longer be withdrawn."""
    if message := next_to_go(db, session.id):
        db.messages.change(message, state="sending")
    return message is not None


def fail_unsent(
    db: Queries,
    at: float,
    session: Session,
    why: str = "The agent ended first.",
    *,
    keep_queued: bool = False,
) -> None:
    """When it has no process to take them."""
    for message in db.messages.in_state("sending", "queued", session_id=session.id):
        if message.state == "sending" and message.sent_at is not None:
            move(db, at, session, message, "unconfirmed", problem=why)
        elif keep_queued:
            move(db, at, session, message, "queued")
        else:
            move(db, at, session, message, "failed", problem=why)
