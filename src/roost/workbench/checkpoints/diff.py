"""A worktree's change. Trees are compared in the project's repository, never in the workspace."""

import asyncio
from dataclasses import dataclass

from roost.git import diffs
from roost.model.changes import FileChange, Snapshot
from roost.model.records import Checkout, User, Worktree
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import find_checkpoint, latest_files
from roost.workbench.worktrees.workspace import open_workspace


@dataclass(frozen=True)
class Comparison:
    git_dir: str
    old: str
    new: Snapshot
    checkpoint: str

    async def files(self) -> list[FileChange]:
        return await asyncio.to_thread(diffs.changed_files, self.git_dir, self.old, self.new.tree)

    async def patch(self) -> bytes:
        return await asyncio.to_thread(diffs.patch, self.git_dir, self.old, self.new.tree)


async def compare(bench: Workbench, actor: User, worktree: Worktree, since: str | None) -> Comparison:
    """The files as they are at this moment, against a checkpoint or against where they left the base."""
    authorize_in(bench, actor, "see", worktree.project_id)
    async with open_workspace(bench, worktree.id) as workspace:
        checkout = workspace.only_checkout()
        old = find_checkpoint(bench, worktree, since).snapshots[checkout.id].tree if since else None
        checkpoint = await latest_files(bench, workspace)
    new = checkpoint.snapshots[checkout.id]
    old = old or await asyncio.to_thread(
        diffs.fork_point, checkout.git_dir, new.head, base_of(checkout, new), checkout.started_at
    )
    return Comparison(checkout.git_dir, old, new, checkpoint.id)


def base_of(checkout: Checkout, snapshot: Snapshot) -> str | None:
    """None on the base itself: it moves with each commit, which would then drop out of the change."""
    return None if checkout.base == snapshot.branch else checkout.base
