"""Where an update's plan is kept: beside the checkpoint that came before it."""

import asyncio

from roost.git import update_plans
from roost.git.program import Git
from roost.git.repository import commit_of
from roost.git.update_plans import Plan
from roost.model.records import Checkout, Operation
from roost.workbench.checkpoints.take import refs_of
from roost.workbench.worktrees.workspace import Workspace


def plan_ref(checkout: Checkout, before: int | None) -> str:
    return f"{refs_of(checkout)}update-c{before}"


async def plan_of(workspace: Workspace, operation: Operation) -> tuple[str, Plan]:
    """Its commit, and what that says."""
    checkout = workspace.only_checkout()
    git, ref = Git.of(checkout.git_dir), plan_ref(checkout, operation.before)
    commit = await asyncio.to_thread(commit_of, git, ref) or ref
    return commit, await asyncio.to_thread(update_plans.read, git, commit)
