"""What reviewers say of a change, and what they have seen of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Side: TypeAlias = Literal["old", "new"]
CommentOrigin: TypeAlias = Literal["user", "agent", "pull_request"]
# A removed one is kept, or a pull request's would be taken in again.
CommentState: TypeAlias = Literal["draft", "pending", "sent", "resolved", "removed"]
CommentStep: TypeAlias = Literal["accept", "resolve", "reopen", "remove"]


@dataclass(frozen=True)
class Spot:
    """A file, or some of its lines, counted from 1."""

    path: str
    side: Side = "new"
    line: int | None = None
    end_line: int | None = None  # the last one; there is one whenever there is a `line`

    @property
    def lines(self) -> tuple[int, int] | None:
        return None if self.line is None or self.end_line is None else (self.line, self.end_line)

    def __str__(self) -> str:
        if self.line is None:
            return self.path
        return f"{self.path}:{self.line}" + (f"-{self.end_line}" if self.end_line != self.line else "")


@dataclass(frozen=True)
class Anchor:
    """Where a comment was made. It never changes: where the comment stands now is worked out from it."""

    spot: Spot
    commit: str | None  # that has the file as the author saw it; the repository may lack a pull request's
    quote: tuple[str, ...] = ()


@dataclass(frozen=True)
class Comment:
    number: int
    worktree_id: str
    origin: CommentOrigin
    author: str  # for people
    text: str
    anchor: Anchor | None  # None: on the whole change
    state: CommentState
    created_at: float
    source_id: str | None = None  # what its forge calls it
    url: str | None = None
    reviewer_id: str | None = None  # the session of the agent that drafted it
    sent_to: str | None = None  # a session's id
    message_number: int | None = None  # None if it went as a process's first message
    author_id: str | None = None  # of a user's


@dataclass(frozen=True)
class ViewedMark:
    worktree_id: str
    owner_id: str
    path: str
    version: str  # of the file as it was viewed


@dataclass(frozen=True)
class Look:
    """How far a user has followed a worktree's change."""

    worktree_id: str
    owner_id: str
    checkpoint: int
    at: float


def version_of(mode: str | None, object_id: str | None) -> str:
    """Differs whenever a file does. One that is deleted has neither."""
    return f"{mode}:{object_id}" if object_id else "deleted"
