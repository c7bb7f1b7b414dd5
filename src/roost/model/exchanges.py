"""What passes between users and agents, apart from reports."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.transcript import Picture

MessageState: TypeAlias = Literal["queued", "sending", "delivered", "unconfirmed", "failed"]
RequestKind: TypeAlias = Literal["start_session", "request_changes"]

_UNMISTAKABLE = 40  # characters


@dataclass(frozen=True)
class Message:
    """`sending` is the intent, and lasts until the harness's receipt comes or is overdue."""

    number: int
    session_id: str
    owner_id: str
    text: str
    now: bool  # it steers a turn that is running
    state: MessageState
    created_at: float
    sent_at: float | None = None
    problem: str | None = None
    pictures: tuple[Picture, ...] = ()

    def is_receipted_by(self, heard: str) -> bool:
        """A harness may wrap the text in tags or put a label before it. But "ok" is not in "look"."""
        sent, heard = "".join(self.text.split()), "".join(heard.split())
        if len(sent) >= _UNMISTAKABLE:
            return sent in heard
        return bool(re.search(rf"(\A|[:>]){re.escape(sent)}(\Z|<)", heard))


@dataclass(frozen=True)
class Question:
    """One that an agent asked through `ask_user`."""

    id: str
    session_id: str
    text: str
    choices: tuple[str, ...]
    state: Literal["pending", "answered", "expired", "withdrawn"]
    created_at: float
    expires_at: float
    answer: str | None = None

    def answer_as_message(self) -> str:
        return f"You asked: {self.text}\n\nThe user's answer: {self.answer}"


@dataclass(frozen=True)
class Request:
    """Something that an agent may only ask the user to allow."""

    id: str
    project_id: str
    session_id: str | None  # the one that asks
    kind: RequestKind
    task_id: str
    harness: str | None
    text: str
    state: Literal["pending", "allowed", "refused"]
    created_at: float


@dataclass(frozen=True)
class ToolResult:
    """Stored with the call's effect, so a call that is seen again is answered and not made again."""

    call: str
    text: str
    created_at: float


@dataclass(frozen=True)
class Token:
    """Lets its bearer use one door of the loopback port."""

    digest: str
    door: Literal["mcp", "telemetry"]
    owner_id: str
    project_id: str
    process_id: str | None
    created_at: float
