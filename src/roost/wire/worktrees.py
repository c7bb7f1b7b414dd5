"""Projects, worktrees, checkpoints, and what can be undone."""

from typing import Literal, NotRequired

from typing_extensions import TypedDict

from roost.model.records import CheckpointReason, OperationKind
from roost.model.trials import Standing
from roost.wire.chains import Chained
from roost.wire.conflicts import Conflict
from roost.wire.persons import Person
from roost.wire.pull_requests import PullRequest
from roost.wire.server import Problem
from roost.wire.shapes import request


class Project(TypedDict):
    id: str
    name: str
    owner: Person
    shared: bool  # with its owner's organization
    path: str
    kind: Literal["checkout", "clone", "folder"]
    origin: str | None
    ssh_key: str | None
    created_at: str
    absence: Problem | None  # if its folder is gone


@request
class AdoptRequest(TypedDict):
    source: str  # an absolute path, or a git URL
    name: NotRequired[str | None]
    ssh_key: NotRequired[str | None]
    environment: NotRequired[dict[str, str] | None]


class Adopted(Project):
    new: bool
    moved_from: str | None  # where it was, if this has reconnected it


class ChangeSize(TypedDict):
    files: int
    added: int  # lines
    removed: int


class Repo(TypedDict):
    """A worktree with members, or one of them, and where its own change stands."""

    id: str  # as a worktree
    worktree: str  # its name as one, such as login/api
    name: str
    project: str
    folder: str  # from the top of the parent; empty for the parent
    branch: str | None
    base: str | None
    size: ChangeSize | None
    checks: Standing
    landed: bool
    pending_comments: list[int]  # their numbers


class Worktree(Chained):
    id: str
    name: str
    project: str
    owner: Person
    place: str
    path: str
    branch: str | None
    base: str | None
    borrowed: bool  # a folder of the user's
    plain: bool  # a folder that is in no repository
    checks: Literal["none", "running", "passed", "failed", "stale"]
    checks_reason: str | None  # why there are none, or which failed
    check_run: int | None  # the number of the run that `checks` is of
    landed: bool  # all of its work, and of its members'
    parent: str | None  # the id of the worktree that it is a member of
    repos: list[Repo]  # if it has members: itself, and then those
    conflicts: list[Conflict]  # as last forecast
    forecast_problem: str | None  # why there may be others
    pull_request: PullRequest | None  # its latest
    sessions: list[str]  # ids, newest first
    live: int  # how many of them are
    created_at: str
    absence: Problem | None  # if its folder or its repository is gone


class LeftOut(TypedDict):
    path: str
    reason: str


class Checkpoint(TypedDict):
    id: str
    commit: str
    tree: str
    head: str | None
    reason: CheckpointReason
    session: str | None
    left_out: list[LeftOut]
    created_at: str


class FileChange(TypedDict):
    path: str
    old_path: str | None
    status: Literal["added", "modified", "deleted", "renamed"]
    added: int | None  # lines; None for a binary file
    removed: int | None


@request
class RestoreRequest(TypedDict):
    checkpoint: str


class Operation(TypedDict):
    number: int
    kind: OperationKind
    summary: str
    project: str
    created_at: str


@request
class UndoRequest(TypedDict, total=False):
    number: int | None  # by default the latest
    revert: bool  # take a landing back with a new commit
    environment: dict[str, str] | None
