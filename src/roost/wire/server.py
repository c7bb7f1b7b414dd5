"""The server itself: its status, events, settings, harnesses and errors."""

from typing import Any, Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

from roost.wire.shapes import request


class Problem(TypedDict):
    """The body of every response that isn't a success."""

    code: str
    message: str
    hint: str
    override: NotRequired[str]  # the request's field that would get past it: `force` or `revert`


class ServerStatus(TypedDict):
    running: bool
    pid: int | None
    url: str | None
    version: str | None
    home: str
    log: str
    socket: str  # where it serves the API to its own user, or will
    login: NotRequired[str]  # added by a client that reaches it by `roost login`: the file with its token


class Event(TypedDict):
    number: int
    at: str
    type: str
    actor: str  # a user's id, "agent" or "roost"
    actor_name: str
    project_id: str
    worktree_id: str | None
    session_id: str | None
    data: dict[str, Any]


# While a server has one user, the level of the instance is called "user".
SettingSource: TypeAlias = Literal["default", "user", "instance", "organization", "project"]


class SettingLayer(TypedDict):
    source: SettingSource
    value: bool | int | float | str


class Setting(TypedDict):
    key: str
    value: bool | int | float | str
    default: bool | int | float | str
    source: SettingSource
    layers: list[SettingLayer]  # each level that has a value, the winner first
    per_project: bool  # a project and an organization can have their own
    delegated: bool  # their owners may set it there, and not only an operator
    changeable: bool  # by the caller, at the level that was asked for
    about: str
    takes_a_restart: bool  # the server reads it only as it starts


@request
class SettingRequest(TypedDict):
    value: bool | int | float | str


class Model(TypedDict):
    id: str
    name: str
    efforts: list[str]  # lowest first
    default: bool
    default_effort: str | None
    aliases: list[str]


class HarnessModels(TypedDict):
    harness: str
    default: str | None
    models: list[Model]
    problem: Problem | None  # why the harness could not be asked


@request
class ModelsRequest(TypedDict, total=False):
    harness: str | None
    folder: str | None
    environment: dict[str, str] | None


class Fact(TypedDict):
    """A line of `roost doctor`."""

    name: str
    state: Literal["ok", "warning", "problem"]
    detail: str
    fix: str | None
    bytes: NotRequired[int]  # of what takes space
    is_whole: NotRequired[bool]  # false if there was no time to count all of those
