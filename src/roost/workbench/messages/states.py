"""A message's way from queued to delivered."""

from typing import Any

from roost.model.exchanges import Message, MessageState
from roost.model.records import Session
from roost.store.queries import Queries
from roost.workbench.events import announce


def move(
    db: Queries, at: float, session: Session, message: Message, state: MessageState, **more: Any
) -> None:
    db.messages.change(message, state=state, **more)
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


def fail_unsent(db: Queries, at: float, session: Session) -> None:
    """When its process has ended."""
    for message in db.messages.in_state("queued", "sending", session_id=session.id):
        state: MessageState = "failed" if message.state == "queued" else "unconfirmed"
        move(db, at, session, message, state, problem="The agent ended first.")
