"""A worktree's pull request."""

from typing_extensions import TypedDict

from roost.model.pull_requests import Ci, Decision, JobState, State
from roost.wire.shapes import request


class CiJob(TypedDict):
    name: str
    state: JobState
    url: str | None
    summary: str


class PullRequest(TypedDict):
    number: int
    url: str
    title: str
    state: State
    draft: bool
    head: str  # a commit
    branch: str
    base: str
    ci: Ci
    jobs: list[CiJob]
    review: Decision
    pending_comments: int  # from the forge, and not yet sent to an agent
    problem: str | None  # why the forge could not be asked the last time


@request
class ForgeRequest(TypedDict, total=False):
    environment: dict[str, str] | None  # where the token is looked for


class SentFeedback(TypedDict):
    session: str
    comments: list[int]
    notices: list[str]
