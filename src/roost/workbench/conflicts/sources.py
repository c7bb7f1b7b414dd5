"""What an update merges into a worktree."""

import asyncio
from collections.abc import Mapping

from roost.git import remote
from roost.git.tips import Tip, Tips
from roost.model.errors import Refusal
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


async def remote_tip(
    bench: Workbench, workspace: Workspace, branch: str | None, environment: Mapping[str, str]
) -> Tip:
    """The worktree's own branch on origin, as it is now."""
    checkout = workspace.only_checkout()
    if not branch:
        raise Refusal(
            f"{workspace.worktree.name} is on no branch.", hint="Run `git switch BRANCH` there first."
        )
    commit = await asyncio.to_thread(
        remote.fetch_tip,
        checkout.git_dir,
        branch,
        environment=environment,
        ssh_key=bench.read.repositories.get(id=checkout.repository_id).ssh_key,
        timeout=workspace.settings[FETCH_TIMEOUT],
    )
    return Tip(f"origin/{branch}", commit, branch)
