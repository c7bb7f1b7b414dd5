"""What was said and done in a session, in the same terms for every harness and mode."""

import hashlib
import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, Literal, TypeAlias, assert_never

from roost.model.tasks import Step
from roost.model.text import as_unicode

Action: TypeAlias = Literal["read", "edit", "run", "search", "fetch", "delegate", "other"]
ToolState: TypeAlias = Literal["running", "done", "failed", "refused", "interrupted"]
AskState: TypeAlias = Literal["open", "allowed", "denied", "answered", "closed"]
RunOutcome: TypeAlias = Literal["completed", "interrupted", "failed"]

_DEEPEST = 32  # levels of a tool's input


@dataclass(frozen=True)
class Picture:
    """An image that is kept beside the transcript, under the digest of its content."""

    digest: str
    media_type: str

    @staticmethod
    def of(content: bytes, media_type: str) -> "Picture":
        return Picture(hashlib.sha256(content).hexdigest()[:32], media_type)

    @property
    def file_name(self) -> str:
        return f"{self.digest}.{self.media_type.removeprefix('image/')}"


@dataclass(frozen=True)
class PictureFile:
    picture: Picture
    at: float
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Words:
    """A message, or the agent's reasoning."""

    id: str
    at: float
    kind: Literal["user", "agent", "reasoning"]
    text: str
    pictures: tuple[Picture, ...] = ()
    streaming: bool = False


@dataclass(frozen=True)
class ToolCall:
    id: str
    at: float
    name: str  # the harness's own
    action: Action = "other"
    subject: str = ""  # the command, path or query
    input: Mapping[str, Any] = field(default_factory=dict)
    output: str = ""
    state: ToolState = "running"
    diff: str = ""  # of an edit, unified
    pictures: tuple[Picture, ...] = ()
    kind: Literal["tool"] = "tool"


@dataclass(frozen=True)
class Plan:
    id: str
    at: float
    steps: tuple[Step, ...]
    kind: Literal["plan"] = "plan"


@dataclass(frozen=True)
class Notice:
    """Said by roost or the harness, and by no model: an error, a handoff, a compaction."""

    id: str
    at: float
    text: str
    kind: Literal["notice"] = "notice"


@dataclass(frozen=True)
class Ask:
    """`closed`: it was settled in the terminal, or the agent stopped waiting."""

    id: str
    at: float
    kind: Literal["permission", "question"]
    text: str
    choices: tuple[str, ...] = ()
    state: AskState = "open"
    answer: str | None = None


@dataclass(frozen=True)
class Summary:
    """The end of a run, which is all that one message set going. None is "not reported"."""

    id: str
    at: float
    outcome: RunOutcome
    seconds: float
    turns: int | None = None  # responses of the model
    tokens: int | None = None
    dollars: float | None = None
    kind: Literal["summary"] = "summary"


Part: TypeAlias = Words | ToolCall | Plan | Notice | Ask | Summary


@dataclass(frozen=True)
class Passage:
    """A part as it is stored."""

    number: int
    session_id: str
    key: str
    revision: int  # rises with each change to the session's transcript
    at: float
    kind: str
    is_open: bool
    harness: str | None
    part: Part


@dataclass(frozen=True)
class Remark:
    """One side's say in a history that another harness is to take over. The two sides alternate."""

    by: Literal["user", "agent"]
    text: str
    at: float


def closed(part: Part) -> Part:
    """As it stands once nothing more will come of it."""
    match part:
        case Words(streaming=True):
            return replace(part, streaming=False)
        case ToolCall(state="running"):
            return replace(part, state="interrupted")
        case Ask(state="open"):
            return replace(part, state="closed")
    return part


def storable(value: Any, depth: int = 0) -> Any:
    """JSON from an agent can hold half a surrogate pair or NaN, or nest without end. The API's can't."""
    if isinstance(value, str):
        return as_unicode(value)
    if depth > _DEEPEST or (isinstance(value, float) and not math.isfinite(value)):
        return None
    if isinstance(value, Mapping):
        return {as_unicode(str(key)): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(storable(item, depth + 1) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: storable(getattr(value, f.name), depth + 1) for f in fields(value)})
    return value


def searchable_text(part: Part) -> str:
    match part:
        case Words() | Notice():
            return part.text
        case ToolCall():
            return "\n".join(filter(None, (part.subject, part.diff, part.output)))
        case Plan():
            return "\n".join(step.text for step in part.steps)
        case Ask():
            return "\n".join(filter(None, (part.text, part.answer)))
        case Summary():
            return ""
        case _:
            assert_never(part)
