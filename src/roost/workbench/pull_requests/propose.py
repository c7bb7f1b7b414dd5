"""Opening or updating a worktree's one pull request."""

from collections.abc import Mapping
from dataclasses import dataclass

from roost.model.pull_requests import PullRequest
from roost.model.records import Checkout, User, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.pull_requests.destination import Destination


@dataclass(frozen=True)
class Wording:
    title: str
    title_is_given: bool
    block: str
    draft: bool


@dataclass(frozen=True)
class Proposed:
    pull_request: PullRequest | None
    notices: list[str]


async def propose(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    checkout: Checkout,
    destination: Destination,
    commit: str,
    wording: Wording,
    environment: Mapping[str, str],
) -> Proposed:
    return Proposed(
        None, [f"{destination.remote} is no forge that roost knows, so it opened no pull request."]
    )
