"""The board, its cards, and what its toolbar shows."""

from typing_extensions import TypedDict

from roost.model.board import Group, Lane, Section, SessionType
from roost.model.trials import Standing
from roost.wire.conflicts import Conflict
from roost.wire.inbox import Item
from roost.wire.persons import Person
from roost.wire.proposals import ProposalProgress
from roost.wire.sessions import Badge, Cloud
from roost.wire.worktrees import ChangeSize, Worktree


class ProjectCount(TypedDict):
    name: str
    sessions: int  # that aren't archived


class Overview(TypedDict):
    """Of all projects."""

    needs_you: int  # the items in the inbox
    working: int
    tokens_today: int  # since midnight where the server is
    projects: list[ProjectCount]


class PlanProgress(TypedDict):
    done: int
    total: int
    step: str | None  # the one that it is at


class Card(TypedDict):
    id: str
    number: int
    project: str
    owner: Person
    steerers: list[Person]
    type: SessionType
    title: str
    task: str | None
    harness: str | None
    agent: str | None
    worktree: str
    worktree_id: str
    lane: Lane
    group: Group
    badge: Badge
    live: bool
    queued: bool  # it waits for a seat
    in_turn: bool
    attachable: bool  # it is live, or a chat, which a message takes up again
    app: str | None  # the title of the desktop app that it is in
    cloud: Cloud | None  # while it is in its agent's cloud
    line: str | None  # why it waits, or else what it last told of its progress
    item: Item | None  # the most urgent of its own in the inbox
    plan: PlanProgress | None
    proposal: ProposalProgress | None
    contends_in: str | None  # a comparison's id, until the pick
    size: ChangeSize | None  # of its worktree's change, if there is one
    checks: Standing  # of its worktree
    conflicts: list[Conflict]
    landed: bool
    changed_at: str  # its status, or its worktree's files


class BoardCounts(TypedDict):
    review: int
    execution: int
    needs_you: int
    in_progress: int
    archived: int


class BoardSection(TypedDict):
    name: Section
    cards: list[Card]


class Board(TypedDict):
    overview: Overview
    counts: BoardCounts  # of the sessions that pass the filter
    sections: list[BoardSection]
    measured: bool  # False: a size is missing, or out of date


class RecentRepository(TypedDict):
    project: str
    branch: str  # that new worktrees start from
    commit: str
    subject: str
    author: str
    at: str


class RecentWorktree(TypedDict):
    id: str
    name: str
    project: str
    session: str | None  # its latest
    title: str | None  # that session's
    size: ChangeSize
    at: str


class RecentChanges(TypedDict):
    """Each has the latest first."""

    repositories: list[RecentRepository]
    worktrees: list[RecentWorktree]


class WorktreeRow(Worktree):
    size: ChangeSize | None
    latest: list[Card]  # a few of its sessions, the live ones first; they have no `item`


class WorktreePage(TypedDict):
    total: int  # of those that pass the filter
    worktrees: list[WorktreeRow]  # newest first


class Branches(TypedDict):
    default: str | None  # the base of a launch that names none
    names: list[str]  # the latest to get a commit first
