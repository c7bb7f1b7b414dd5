"""Asking the forge how a pull request stands."""

from collections.abc import Mapping

from roost.model.pull_requests import PullRequest
from roost.model.records import User, Worktree
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench


async def refresh(
    bench: Workbench, actor: User, worktree: Worktree, environment: Mapping[str, str] | None
) -> PullRequest | None:
    authorize_in(bench, actor, "see", worktree.project_id)
    return bench.read.pull_requests.latest(worktree.id)
