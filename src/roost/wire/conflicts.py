"""The forecast of conflicts, and bringing a worktree up to date."""

from typing import Literal

from typing_extensions import TypedDict

from roost.wire.shapes import request


class Conflict(TypedDict):
    id: str  # the same for as long as it lasts, and its item's in the inbox
    project: str
    worktrees: list[str]  # two names, or one that conflicts with its base
    worktree_ids: list[str]
    base: str | None  # None between two worktrees
    files: list[str]
    since: str


@request
class UpdateRequest(TypedDict, total=False):
    from_remote: bool  # merge the worktree's own branch on origin, and not its base
    environment: dict[str, str] | None


class Updated(TypedDict):
    worktree: str
    source: str  # what was merged
    outcome: Literal["up_to_date", "updated", "conflict"]
    commits: int  # that came in
    files: list[str]  # in conflict
    saved_work: str | None  # the commit that uncommitted work had to go into
    session: str | None  # whose agent was handed the conflict
    operation: int | None  # for `undo`
    notices: list[str]
