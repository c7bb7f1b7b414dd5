"""Runs of the checks."""

from typing import Literal

from typing_extensions import TypedDict

from roost.model.trials import Purpose, Verdict
from roost.wire.shapes import request


class CheckResult(TypedDict):
    name: str  # `[setup]` for the set-up command
    run: str
    dir: str
    item: str | None  # the Done-when item that it judges
    state: Literal["waiting", "running", "passed", "failed", "not_run"]
    why: str | None  # it failed, or was not run
    seconds: float | None
    excerpt: str  # of a failure's output
    process: str | None  # whose logs have all of that
    reused: bool  # from an earlier run on the same tree


class CheckRun(TypedDict):
    number: int
    worktree: str
    worktree_id: str
    purpose: Purpose
    tree: str
    verdict: Verdict
    stale: bool  # the worktree has another tree now
    reason: str | None  # why nothing was run
    results: list[CheckResult]
    warnings: list[str]  # of ways in which the change weakens its own proof
    created_at: str


@request
class CheckRequest(TypedDict, total=False):
    environment: dict[str, str] | None
