"""A worktree's pull request, as its forge last described it. GitLab's merge requests go by this name too."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

State: TypeAlias = Literal["open", "merged", "closed"]
Ci: TypeAlias = Literal["none", "running", "passed", "failed"]
JobState: TypeAlias = Literal["running", "passed", "failed"]
Decision: TypeAlias = Literal["none", "approved", "changes_requested"]


@dataclass(frozen=True)
class Job:
    """One result of the forge's CI."""

    name: str
    state: JobState
    url: str | None = None
    summary: str = ""


@dataclass(frozen=True)
class PullRequest:
    id: str
    worktree_id: str
    remote: str  # the name of the git remote whose forge has it
    number: int
    url: str
    title: str
    state: State
    draft: bool
    head: str  # a commit
    branch: str  # on the forge
    local_branch: str
    base: str
    created_at: float
    fork: str | None = None  # the name or address of the remote that has its branch, if that is another
    jobs: tuple[Job, ...] = ()  # for `head`
    review: Decision = "none"
    review_key: str | None = None  # tells one request for changes from the next
    reviewed_head: str | None = None  # when `review` was first seen
    problem: str | None = None  # why the forge could not be asked the last time
    changed_at: float | None = None  # when its CI result or its review last did

    @property
    def ci(self) -> Ci:
        states = {job.state for job in self.jobs}
        worst_first: tuple[Ci, ...] = ("failed", "running", "passed")
        return next((state for state in worst_first if state in states), "none")

    @property
    def failures(self) -> list[Job]:
        return [job for job in self.jobs if job.state == "failed"]
