"""What a user can tell an agent, and the ways in which an adapter can have that delivered."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Decision: TypeAlias = Literal["allow", "always", "deny"]


@dataclass(frozen=True)
class Answer:
    """A decision on a permission, or the text that answers a question. A denial may have both."""

    decision: Decision | None = None
    text: str | None = None


@dataclass(frozen=True)
class Attachment:
    """An image."""

    media_type: str
    base64: str = field(repr=False)


@dataclass(frozen=True)
class Outgoing:
    """A message for an agent in a conversation."""

    key: str  # unique in the session, so it can serve as a request's id
    text: str
    now: bool = False  # it steers a turn that is running
    images: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Keys:
    """Typed only if no hook has fired and no person has begun to type since the adapter looked."""

    keys: str
    when: str  # a regular expression, to be found in the terminal's title, a newline, and its screen
    then_say: str | None = None  # the part of an answer that keys can't carry, to be sent as a message


@dataclass(frozen=True)
class Post:
    """Written to a unix socket of the agent's."""

    path: str
    text: str


@dataclass(frozen=True)
class Reply:
    """Printed by a hook command that waits."""

    request: int  # the number of its entry
    text: str


@dataclass(frozen=True)
class Write:
    """Whole lines for the stdin of an agent that speaks a protocol."""

    text: str


Delivery: TypeAlias = Keys | Post | Reply | Write
