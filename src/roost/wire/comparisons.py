"""Comparisons of several Agents on one task or prompt."""

from typing import NotRequired

from typing_extensions import TypedDict

from roost.model.comparisons import ComparisonState
from roost.model.options import Approvals, Effort
from roost.model.trials import Standing
from roost.wire.checks import CheckRun
from roost.wire.persons import Person
from roost.wire.review import ChangedFile
from roost.wire.scope import ScopeRequest
from roost.wire.sessions import Session
from roost.wire.shapes import request
from roost.wire.worktrees import ChangeSize


class ListedComparison(TypedDict):
    id: str
    project: str
    owner: Person  # who alone picks
    title: str
    task: str | None  # None for a prompt
    state: ComparisonState
    picked: str | None  # a letter
    agents: list[str]
    created_at: str


class Contender(TypedDict):
    letter: str
    agent: str  # a harness, or an Agent
    problem: str | None  # why it has no session
    session: Session | None  # with its usage, and its report: the agent's claim
    checks: Standing  # roost's own result, for the files as they are
    check_run: CheckRun | None  # the one that says so
    size: ChangeSize | None  # None: not known


class Comparison(ListedComparison):
    base: str | None
    commit: str | None  # that all began from
    done_when: list[str]
    contenders: list[Contender]
    operation: int | None  # that undoes its pick, for as long as one can


class StartedComparison(Comparison):
    notices: list[str]


class Difference(TypedDict):
    """In one repository. Its patches are those of that worktree's change from `old` to `new`."""

    folder: str  # "" for the top one, or such as "api/"
    worktree_id: str
    old: str
    new: str
    files: list[ChangedFile]


@request
class CompareRequest(TypedDict):
    """What `LaunchRequest` has too means the same here, for every contender."""

    agents: list[str]  # harnesses or Agents; one may come twice
    task: NotRequired[str | None]  # a key
    prompt: NotRequired[str | None]  # with a task, it is added to the first message
    title: NotRequired[str | None]
    project: NotRequired[str | None]
    folder: NotRequired[str | None]
    base: NotRequired[str | None]
    place: NotRequired[str | None]
    effort: NotRequired[Effort | None]
    approvals: NotRequired[Approvals | None]
    chat: NotRequired[bool | None]
    now: NotRequired[bool]
    scope: NotRequired[ScopeRequest]
    environment: NotRequired[dict[str, str] | None]


@request
class PickRequest(TypedDict):
    contender: str  # its letter, its Agent, its session or its worktree
