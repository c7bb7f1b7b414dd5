"""Sessions and their processes."""

from typing import Literal, NotRequired, TypeAlias

from typing_extensions import TypedDict

from roost.model.activity import Activity, How, Stage, WaitingKind
from roost.model.board import BadgeKind, Lane
from roost.model.cloud import CloudState
from roost.model.comparisons import EntryState
from roost.model.minding import HaltKind
from roost.model.options import Approvals, Effort
from roost.model.records import ProcessKind, StopCause
from roost.model.scope import Guard
from roost.wire.chains import Chained
from roost.wire.persons import Person
from roost.wire.proposals import ProposalProgress
from roost.wire.reports import Image, Report, Step, Usage
from roost.wire.scope import OutsideWrite, Scope
from roost.wire.shapes import request
from roost.wire.transcripts import Picture
from roost.wire.variables import Received

Until: TypeAlias = Literal["working", "waiting", "ended", "finished"]


class Waiting(TypedDict):
    kind: WaitingKind
    reason: str
    resets_at: NotRequired[str]  # of a usage limit, when that is known
    choices: NotRequired[list[str]]  # that a question offers
    expires_at: NotRequired[str]  # of a question through ask_user


class Halt(TypedDict):
    kind: HaltKind
    reason: str
    remedy: str
    at: str


class NextStep(TypedDict):
    kind: Literal["nudge", "retry", "limit", "move"]
    text: str
    at: str
    held_by: str | None  # why it is late: no seat is free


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


class Badge(TypedDict):
    kind: BadgeKind
    label: str


class Cloud(TypedDict):
    state: CloudState  # as its cloud tells it; `sent` if that tells nothing
    account: str  # how it stands, for people
    url: str | None
    id: str | None
    branch: str  # on the remote
    fetched: str | None  # a commit
    pull_request: str | None  # a link
    problem: str | None  # of the last look


class ComparisonEntry(TypedDict):
    id: str  # the comparison's
    letter: str
    state: EntryState


class Session(TypedDict):
    id: str
    number: int
    title: str
    project: str
    owner: Person
    steerers: list[Person]  # those with whom its owner shares control
    task: str | None
    worktree: str
    worktree_id: str
    place: str
    path: str
    branch: str | None
    harness: str | None  # None for a plain command
    agent: str | None  # the Agent that it was launched with
    mode: Literal["terminal", "chat"]
    picked_up: bool  # a chat that came from a terminal
    model: str | None  # None leaves it to the harness
    effort: Effort | None
    reported: Reported
    fast: bool
    approvals: Approvals | None
    readonly: bool
    land: bool | None
    enforces_readonly: bool  # False: its harness can't be held to that
    arguments: list[str]
    conversation: str | None
    activity: Activity
    waiting: Waiting | None
    ended: Ended | None
    trouble: NotRequired[str]  # why its workspace can't be reached, is gone or won't start
    queued: bool  # it has no process yet, and waits for a seat
    halt: Halt | None  # why roost keeps it from working
    next_step: NextStep | None  # what roost will do by itself about its wait
    in_turn: bool  # starting, working, or asking: a restart would cut something off
    idle_minutes: float | None  # after which it was stopped, if it has ended as `idle`
    stage: Stage
    archived: bool
    lane: Lane
    badge: Badge
    usage: Usage
    report: Report | None  # the latest
    outside: bool  # its agent was started without roost
    app: str | None  # the title of the desktop app that it is in
    cloud: Cloud | None  # while it is in its agent's cloud
    reviews: bool  # it only reviews the work of its worktree's other sessions
    scope: Scope
    proposal: ProposalProgress | None
    comparison: ComparisonEntry | None
    plan: list[Step]
    note: Note | None  # what it last said through report_progress
    since: str  # when its activity last changed
    created_at: str
    updated_at: str


class StoppedSession(Session):
    services_stopped: list[str]  # by name
    services_up: list[str]  # which keep its workspace up
    shells_open: int  # as do these
    editors_open: list[str]  # and code-server, in the worktrees of these names


class ArchivedSession(Session):
    services_stopped: list[str]  # by name, if it was its worktree's last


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
    stopped_for: StopCause | None  # when roost stopped it by itself


class Message(TypedDict):
    number: int
    session: str
    text: str
    now: bool
    state: Literal["queued", "delivered", "unconfirmed", "failed"]
    problem: str | None
    images: list[Picture]
    created_at: str


@request
class MessageRequest(TypedDict):
    text: str
    now: NotRequired[bool]  # steer the turn that is running
    images: NotRequired[list[str]]  # each in base64
    environment: NotRequired[dict[str, str] | None]  # for resuming a chat, should the server lack its own


@request
class MessageEdit(TypedDict, total=False):
    text: str
    now: bool


@request
class SessionEdit(TypedDict):
    title: str


class Interrupted(TypedDict):
    session: Session
    interrupted: bool  # False: no turn was running


@request
class OptionsRequest(TypedDict, total=False):
    """What is left out stays as it is."""

    model: str | None
    effort: Effort | None
    approvals: Approvals
    readonly: bool
    now: bool  # a running turn may be cut off
    environment: dict[str, str] | None


class Adjusted(TypedDict):
    session: Session
    notices: list[str]


class Evidence(TypedDict):
    source: Literal["hook", "protocol", "screen", "transcript", "process", "tool", "roost"]
    text: str


class SessionDetail(Session, Chained):
    process: str | None  # the id of its latest agent or command
    processes: list[Process]  # oldest first
    messages: list[Message]  # oldest first
    reports: list[Report]  # newest first
    images: list[Image]  # that wait for the next report
    mcp_servers: list[str] | None  # by the agent's own word
    evidence: Evidence | None  # for its activity
    guard: Guard  # what its harness keeps out of a read-only vault or project
    members: list[str]  # the names of the other repositories' worktrees inside its own
    writes: list[OutsideWrite]  # newest first
    received: Received | None  # None until roost has started a process for it


class Screen(TypedDict):
    text: str
