"""What an update merges into a worktree."""

import asyncio
from collections.abc import Mapping

from roost.git import remote
from roost.git.program import Git
from roost.git.pushing import Remote, remotes_for
from roost.git.tips import Tip, Tips
from roost.model.errors import NotFound, Refusal
from roost.model.records import Checkout
from roost.model.settings import FETCH_TIMEOUT
from roost.workbench.bench import Workbench
from roost.workbench.worktrees.workspace import Workspace


async def base_tip(
    bench: Workbench,
    workspace: Workspace,
    branch: str | None,
    environment: Mapping[str, str],
    notices: list[str],
) -> Tip:
    """A clone of roost's own is fetched first. The user's checkout is theirs to fetch."""
    checkout, name = workspace.only_checkout(), workspace.worktree.name
    repository = bench.read.repositories.get(id=checkout.repository_id)
    if not repository.user_checkout and repository.git_dir == checkout.git_dir:
        try:
            await asyncio.to_thread(
                remote.fetch,
                checkout.git_dir,
                environment=environment,
                ssh_key=repository.ssh_key,
                timeout=workspace.settings[FETCH_TIMEOUT],
            )
        except Refusal as refusal:
            notices.append(f"Going by what was last fetched. {refusal.message}")
    base = checkout.base or branch
    tip = await asyncio.to_thread(lambda: Tips(checkout.git_dir).of_base(base)) if base else None
    if not tip:
        raise Refusal(
            f"The base of {name}, {base}, is not a branch, or no longer one."
            if base
            else f"{name} has no base.",
            hint=f"Run `git merge BRANCH` in `roost shell {name}`.",
        )
    return tip


async def remote_tip(workspace: Workspace, branch: str | None, environment: Mapping[str, str]) -> Tip:
    """The worktree's own branch as it is now, on the remote that it is pushed to."""
    checkout, name = workspace.only_checkout(), workspace.worktree.name
    if not branch:
        raise Refusal(f"{name} is on no branch.", hint="Run `git switch BRANCH` there first.")
    return await asyncio.to_thread(
        _fetch_branch, checkout, branch, environment, workspace.settings[FETCH_TIMEOUT]
    )


def _fetch_branch(checkout: Checkout, branch: str, environment: Mapping[str, str], timeout: float) -> Tip:
    remotes = remotes_for(checkout.git_dir, branch, checkout.base)
    if not remotes:
        raise NotFound("The repository has no remote named origin.", hint="Run `git remote add origin URL`.")
    theirs = Remote(checkout.git_dir, remotes[1], environment)
    if branch not in theirs.tips([branch], timeout).commits:
        raise NotFound(
            f"{theirs.name} has no branch {branch}.", hint="There is nothing to bring until it is pushed."
        )
    name = f"{theirs.name}/{branch}"
    theirs.fetch(f"+refs/heads/{branch}:refs/remotes/{name}", timeout)
    return Tip(name, Git.of(checkout.git_dir).line("rev-parse", "--verify", f"refs/remotes/{name}"), branch)
