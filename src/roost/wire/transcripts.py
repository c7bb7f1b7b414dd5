"""A session's transcript, and searching all of them."""

from typing import Any, Literal, TypeAlias

from typing_extensions import TypedDict

from roost.model.transcript import Action, AskState, RunOutcome, ToolState
from roost.wire.reports import Step


class Picture(TypedDict):
    url: str  # a path of this API
    media_type: str


class Place(TypedDict):
    number: int  # the same when it changes
    revision: int  # rises with each change to the transcript
    at: str
    position: float  # parts are in the order of this, then of `number`
    harness: str | None


class Words(Place):
    kind: Literal["user", "agent", "reasoning"]
    text: str
    images: list[Picture]
    streaming: bool


class ToolCall(Place):
    kind: Literal["tool"]
    name: str  # the harness's own
    action: Action
    subject: str
    input: dict[str, Any]
    output: str
    state: ToolState
    diff: str
    images: list[Picture]


class Plan(Place):
    kind: Literal["plan"]
    steps: list[Step]


class Notice(Place):
    kind: Literal["notice"]
    text: str


class Ask(Place):
    kind: Literal["permission", "question"]
    item: str  # of the inbox, by which to answer it
    text: str
    choices: list[str]
    state: AskState
    answer: str | None


class Summary(Place):
    """None is "not reported"."""

    kind: Literal["summary"]
    outcome: RunOutcome
    seconds: float
    turns: int | None
    tokens: int | None
    cost: float | None  # in US dollars


Part: TypeAlias = Words | ToolCall | Plan | Notice | Ask | Summary


class Hit(TypedDict):
    session: str
    number: int  # the session's
    title: str
    project: str
    archived: bool
    part: int  # its number
    kind: str
    at: str
    excerpt: str
