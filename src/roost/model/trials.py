"""A run of the checks on one tree."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.project_file import Check

Verdict: TypeAlias = Literal["none", "running", "passed", "failed"]
Standing: TypeAlias = Literal["none", "running", "passed", "failed", "stale"]
Purpose: TypeAlias = Literal["hand_back", "asked", "landing", "merge"]

SETUP = "[setup]"  # its name among the results, which no check can have


@dataclass(frozen=True)
class Result:
    check: Check
    state: Literal["waiting", "running", "passed", "failed", "not_run"] = "waiting"
    process_id: str | None = None
    seconds: float | None = None
    why: str | None = None  # it failed: "exited 1", "ran out of time"
    excerpt: str = ""  # of a failure's output
    reused: bool = False  # from an earlier trial of the same tree and command


@dataclass(frozen=True)
class Trial:
    """A `merge` is of the worktree's work merged into its base, and says nothing of the worktree alone."""

    number: int
    project_id: str
    worktree_id: str
    owner_id: str
    purpose: Purpose
    commit: str
    tree: str
    verdict: Verdict
    results: tuple[Result, ...]
    created_at: float
    reason: str | None = None  # for `none`
    session_id: str | None = None
    report_number: int | None = None
    warnings: tuple[str, ...] = ()  # of ways in which the change weakens its own proof
    is_settled: bool = False  # all that follows from its verdict has been done

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.state == "failed"]

    @property
    def failed_names(self) -> str:
        return ", ".join(result.check.name for result in self.failures)
