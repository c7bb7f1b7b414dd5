"""Sessions and their processes."""

from typing import Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

from roost.model.activity import Activity, How, Stage, WaitingKind
from roost.model.options import Approvals, Effort
from roost.model.records import ProcessKind
from roost.wire.reports import Image, Report, Step, Usage
from roost.wire.shapes import request

Until: TypeAlias = Literal["working", "waiting", "ended", "finished"]


class Waiting(TypedDict):
    kind: WaitingKind
    reason: str
    resets_at: NotRequired[str]  # of a usage limit, when that is known
    choices: NotRequired[list[str]]  # that a question offers


class Ended(TypedDict):
    how: How
    code: int | None
    signal: int | None


class Reported(TypedDict):
    """What the harness says that it runs on, whoever chose it."""

    model: str | None
    effort: str | None


class Note(TypedDict):
    kind: Literal["progress", "issue", "question"]
    text: str
    at: str


class Session(TypedDict):
    id: str
    number: int
    title: str
    project: str
    task: str | None
    worktree: str
    worktree_id: str
    path: str
    branch: str | None
    harness: str | None  # None for a plain command
    model: str | None  # None leaves it to the harness
    effort: Effort | None
    reported: Reported
    fast: bool
    approvals: Approvals | None
    readonly: bool
    arguments: list[str]
    conversation: str | None
    activity: Activity
    waiting: Waiting | None
    ended: Ended | None
    stage: Stage
    archived: bool
    usage: Usage
    report: Report | None  # the latest
    outside: bool  # its agent was started without roost
    plan: list[Step]
    note: Note | None  # what it last said through report_progress
    since: str  # when its activity last changed
    created_at: str
    updated_at: str


class Process(TypedDict):
    id: str
    kind: ProcessKind
    program: str
    terminal: bool
    pid: int | None
    holder_pid: int | None
    record: str  # a folder in its place
    socket: str | None  # None where only the server can reach the holder
    started_at: str
    ended_at: str | None
    ended: Ended | None


class Message(TypedDict):
    number: int
    session: str
    text: str
    now: bool
    state: Literal["queued", "delivered", "unconfirmed", "failed"]
    problem: str | None
    created_at: str


@request
class MessageRequest(TypedDict):
    text: str
    now: NotRequired[bool]  # steer the turn that is running


class Evidence(TypedDict):
    source: Literal["hook", "screen", "transcript", "process", "tool", "roost"]
    text: str


class SessionDetail(Session):
    process: str | None  # the id of its latest agent or command
    processes: list[Process]  # oldest first
    messages: list[Message]  # oldest first
    reports: list[Report]  # newest first
    images: list[Image]  # that wait for the next report
    mcp_servers: list[str] | None  # by the agent's own word
    evidence: Evidence | None  # for its activity


class Screen(TypedDict):
    text: str


class Started(TypedDict):
    session: Session
    process: Process
    leashed: bool  # it is stopped unless the caller takes its leash
    notices: list[str]


class OpenedShell(TypedDict):
    process: Process
    new: bool


class _Start(TypedDict, total=False):
    environment: dict[str, str] | None  # without one, the login shell's
    terminal: bool  # False: pipes
    columns: int
    rows: int
    awaits_reader: bool  # hold its output back until the caller passes it through


@request
class ShellRequest(_Start, total=False):
    session: str | None  # whose environment it gets; by default the worktree's latest
    new: bool  # even if one was left open


@request
class ResumeRequest(_Start, total=False):
    prompt: str | None
    foreground: bool | None  # None leaves it to the setting


@request
class LaunchRequest(ResumeRequest, total=False):
    harness: str | None  # None runs `arguments` as a command
    arguments: list[str]
    model: str | None
    effort: Effort | None
    fast: bool
    approvals: Approvals | None
    readonly: bool
    project: str | None
    folder: str | None  # where the user stands
    name: str | None
    worktree: str | None
    here: bool
    base: str | None
    branch: str | None
    place: str | None
