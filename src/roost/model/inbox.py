"""The inbox: the kinds of need, their order, and what has been done about an item."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from roost.model.activity import READY
from roost.model.records import Session
from roost.model.tasks import Task

# Most urgent first: what holds up a turn, then what has stopped, then what can wait.
Need: TypeAlias = Literal[
    "permission",
    "question",
    "trust",
    "sign_in",
    "startup",
    "error",
    "stalled",
    "budget",
    "first_message",
    "checkpoint",
    "setup",
    "unstarted",
    "request",
    "stage",
    "checks",
    "landing",
    "chain",
    "exited",
    "workspace",
    "lost",
    "message",
    "capacity",
    "limit",
    "ci_failed",
    "changes_requested",
    "finished",
    "compared",
    "proposal",
    "turn_ended",
    "write",
    "conflict",
    "note",
    "project_file",
    "input",
]
NEEDS: tuple[Need, ...] = get_args(Need)


@dataclass(frozen=True)
class Item:
    id: str  # the same for as long as this need lasts, and never again
    kind: Need
    headline: str
    reason: str
    since: float
    project_id: str
    session: Session | None
    task: Task | None
    is_quiet: bool = False
    worktree_id: str | None = None  # for one that is about a worktree, and not a session
    comparison_id: str | None = None
    other_worktree_id: str | None = None  # of a conflict between two

    @property
    def is_news(self) -> bool:
        """Whether it notifies. One who has just launched an agent with no prompt knows that it is ready."""
        is_ready = (self.kind, self.reason) == (READY.kind, READY.reason)
        return not (self.is_quiet or is_ready or self.kind in ("lost", "message", "note", "project_file"))


@dataclass(frozen=True)
class Mark:
    """What has been done about an item."""

    item: str
    notified: bool = False
    dismissed: bool = False
    snoozed_until: float | None = None
    pushed: bool = False

    def hides(self, now: float) -> bool:
        return self.dismissed or now < (self.snoozed_until or 0)


def urgency(item: Item) -> tuple[int, float]:
    return NEEDS.index(item.kind), item.since
