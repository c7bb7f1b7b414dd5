"""The things that roost keeps. Times are seconds since the epoch."""

import secrets
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias

from roost.model.activity import Ending, Stage, Status
from roost.model.chains import Chain
from roost.model.changes import Snapshot
from roost.model.cloud import CloudWork
from roost.model.course import Course, Wait
from roost.model.options import Options
from roost.model.processes import Address
from roost.model.proposals import Progress
from roost.model.scope import Scope

ProcessKind: TypeAlias = Literal[
    "agent", "command", "shell", "setup", "check", "commit", "service", "editor", "cloud"
]
CheckpointReason: TypeAlias = Literal[
    "launch", "turn", "change", "exit", "before", "restore", "update", "aside"
]
Role: TypeAlias = Literal["operator", "owner", "member"]  # an operator is an owner too
StopCause: TypeAlias = Literal["idle", "successor"]
OperationKind: TypeAlias = Literal[
    "remove_worktree", "restore", "update", "delete_session", "land", "archive_proposal", "pick"
]


def new_id() -> str:
    """Eight hex digits. The first is a letter, so no prefix of an id reads as a session's number."""
    return secrets.choice("abcdef") + secrets.token_hex(4)[1:]


@dataclass(frozen=True)
class Organization:
    id: str
    name: str


@dataclass(frozen=True)
class User:
    id: str
    name: str
    organization_id: str
    role: Role
    removed: bool = False  # the row stays, since what they did is still theirs


@dataclass(frozen=True)
class Project:
    id: str
    owner_id: str
    name: str
    path: str
    created_at: float
    task_prefix: str | None = None  # chosen with its first task
    shared_with: str | None = None  # an organization's id; None while it is private
    forgotten: bool = False  # nobody sees it, until it is adopted again


@dataclass(frozen=True)
class Repository:
    """A git repository of a project. A project that is a plain folder has none."""

    id: str
    project_id: str
    position: int
    git_dir: str
    user_checkout: str | None  # None for a clone of roost's own
    origin: str | None  # without credentials
    ssh_key: str | None  # a path; None uses the user's own git set-up


@dataclass(frozen=True)
class Worktree:
    id: str
    project_id: str
    owner_id: str
    name: str
    place: str
    path: str
    borrowed: bool  # a folder of the user's, which roost never moves or removes
    state: Literal["creating", "spare", "ready", "removed"]
    created_at: float
    parent_id: str | None = None  # of a member: another project's checkout, inside that one's folder

    @property
    def top_id(self) -> str:
        """Of the worktree whose sessions work in it."""
        return self.parent_id or self.id


@dataclass(frozen=True)
class Checkout:
    """A worktree's place in git. It has one, or none in a plain folder."""

    id: str
    worktree_id: str
    repository_id: str
    position: int
    path: str
    # Where its branch and checkpoints are. A user may have several clones of one project, and
    # expects the branch in the one that they launched from.
    git_dir: str
    user_checkout: str | None  # where the agents' untracked set-up files come from
    branch: str | None
    made_branch: bool
    base: str | None
    started_at: str | None  # a commit
    chain: Chain | None = None


@dataclass(frozen=True)
class KeptEnvironment:
    """What is stored of a session's environment: every name, and the few values that aren't secret."""

    names: tuple[str, ...]
    values: Mapping[str, str]

    def without(self, unwanted: Collection[str]) -> "KeptEnvironment":
        values = {name: value for name, value in self.values.items() if name not in unwanted}
        return KeptEnvironment(tuple(name for name in self.names if name not in unwanted), values)


@dataclass(frozen=True)
class Session:
    id: str
    number: int
    project_id: str
    worktree_id: str
    owner_id: str
    title: str
    harness: str | None  # None for a plain command
    options: Options
    subfolder: str
    environment: KeptEnvironment
    status: Status
    created_at: float
    updated_at: float
    unheard_prompt: str | None = None  # the first message, until the agent is seen to have it
    conversation: str | None = None
    reported_model: str | None = None
    reported_effort: str | None = None
    process_id: str | None = None  # the one whose events set `status`
    stage: Stage = "open"
    archived: bool = False
    deleted: bool = False
    task_id: str | None = None
    outside: bool = False  # its agent was started without roost, which has no process of it
    course: Course = field(default_factory=Course)
    chat: bool = False  # its agent speaks a protocol, and has no terminal
    agent: str | None = None  # the name of the profile that it was launched with
    scope: Scope = field(default_factory=Scope)
    proposal: Progress | None = None
    steerers: tuple[str, ...] = ()  # the ids of those with whom its owner shares control

    @property
    def live(self) -> bool:
        return self.status.ended is None and not self.outside and not self.course.queued

    @property
    def is_attachable(self) -> bool:
        return self.live or self.chat

    @property
    def cloud(self) -> CloudWork | None:
        return self.course.cloud if self.outside else None

    @property
    def own_status(self) -> Status:
        return self.course.own or self.status

    @property
    def wait(self) -> Wait | None:
        if not self.status.waiting:
            return self.course.wait_when_stopped
        return Wait(self.status.waiting, self.course.since or self.updated_at, self.course.spell)

    @property
    def is_in_a_run(self) -> bool:
        return self.course.run_began is not None

    @property
    def is_in_turn(self) -> bool:
        """Whether stopping its agent would cut something off."""
        return self.is_in_a_run or self.status.activity == "starting" or self.course.question is not None

    @property
    def contends(self) -> bool:
        """Until one is picked, what it hands back doesn't speak for its task."""
        return bool(self.course.entry and self.course.entry.state == "contending")

    @property
    def is_passed_over(self) -> bool:
        """Another was picked, and the user has not brought this one back since."""
        entry = self.course.entry
        return bool(entry and entry.state == "passed_over" and self.stage == "closed")

    @property
    def holds_its_task(self) -> bool:
        return self.stage == "open" or (self.contends and self.stage == "finished")

    def is_in(self, comparison_id: str) -> bool:
        return bool(self.course.entry and self.course.entry.comparison_id == comparison_id)

    def on_course(self, **changes: Any) -> "Session":
        return replace(self, course=replace(self.course, **changes))

    def working_seconds(self, now: float) -> float | None:
        if self.status.activity != "working":
            return self.course.working_seconds
        return (self.course.working_seconds or 0) + max(now - (self.course.since or self.updated_at), 0)


@dataclass(frozen=True)
class Process:
    """The row is written before the holder starts, so a crash can't leave a process nobody knows."""

    id: str
    worktree_id: str
    session_id: str | None
    owner_id: str
    kind: ProcessKind
    harness: str | None
    program: str
    terminal: bool
    address: Address
    started_at: float
    type_when_ready: str | None = None
    journal_offset: int = 0  # the last entry whose events are committed
    pid: int | None = None
    holder_pid: int | None = None
    ended: Ending | None = None
    ended_at: float | None = None
    chat: bool = False
    stopped_for: StopCause | None = None  # an intent, written before roost stops it of its own accord
    incarnation: int | None = None  # of its workspace, where those don't last
    kept_output: int | None = None  # bytes, once it has ended and its record has been measured


@dataclass(frozen=True)
class Checkpoint:
    worktree_id: str
    number: int  # those that are kept `aside` count down from -1, outside the worktree's history
    reason: CheckpointReason
    session_id: str | None
    snapshots: Mapping[str, Snapshot]  # by checkout id
    created_at: float
    fork_points: Mapping[str, str] = field(default_factory=dict)  # where each had last met its base

    @property
    def id(self) -> str:
        return f"c{self.number}" if self.number > 0 else f"a{-self.number}"


@dataclass(frozen=True)
class Operation:
    """Something that `undo` can take back. `doing` and `undoing` are intents: a start finishes them."""

    number: int
    owner_id: str
    project_id: str
    worktree_id: str
    kind: OperationKind
    summary: str
    state: Literal["doing", "done", "undoing", "undone", "expiring", "expired"]
    created_at: float
    session_id: str | None = None
    # Checkpoint numbers: the files before a restore, what it was to bring, and what it left.
    before: int | None = None
    target: int | None = None
    after: int | None = None
    landing: int | None = None
    batch: str | None = None  # those that share one are undone together
    archived: tuple[str, ...] = ()  # the sessions that a removal archives
    members: tuple[str, ...] = ()  # the worktrees that a removal takes along


@dataclass(frozen=True)
class Event:
    number: int
    at: float
    type: str
    actor: str  # a user's id, "agent" or "roost"
    project_id: str
    worktree_id: str | None = None
    session_id: str | None = None
    data: Mapping[str, Any] = field(default_factory=dict)
