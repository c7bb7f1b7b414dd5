"""The client's methods for pull requests."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.pull_requests import PullRequest, SentFeedback


class PullRequests(Calls):
    def refresh_pull_request(self, worktree: str) -> PullRequest:
        """Ask the forge now. A worktree's `pull_request` is what roost last heard."""
        path = f"/worktrees/{quoted(worktree)}/pull-request/refresh"
        return cast("PullRequest", self._json("POST", path, with_environment({})))

    def send_pull_request_feedback(self, worktree: str) -> SentFeedback:
        """Give its pending comments and a failed CI result to the worktree's agent."""
        path = f"/worktrees/{quoted(worktree)}/pull-request/send"
        return cast("SentFeedback", self._json("POST", path, with_environment({})))
