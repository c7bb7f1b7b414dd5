"""A workspace that was given up on answers again. What it has done since is kept aside."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from roost.model.errors import Refusal
from roost.model.workspaces import Incarnation
from roost.places.holder_link import HolderLink
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import keep_checkpoint, limits_of
from roost.workbench.incarnations.copies import copy_out
from roost.workbench.incarnations.standing import place_of
from roost.workbench.repos.members import with_members
from roost.workbench.worktrees.workspace import workspace_of


async def salvage(bench: Workbench, abandoned: Incarnation) -> None:
    """Safe to repeat."""
    place, read = place_of(bench, abandoned), bench.read
    for process in read.incarnations.processes_in(abandoned):
        if process.ended and process.ended.how == "lost":
            with suppress(Refusal):  # closing the workspace ends it in any case
                await HolderLink(partial(place.dial, process.address)).stop()
    for worktree in with_members(read, read.worktrees.get(id=abandoned.worktree_id)):
        if not await place.steward.is_folder(worktree.path):  # a member that has joined since
            continue
        workspace = replace(workspace_of(bench, worktree), place=place, incarnation=abandoned.number)
        checkout = workspace.only_checkout()
        snapshot = await place.steward.snapshot(checkout.path, **limits_of(workspace))
        async with bench.lock(worktree.id):
            known = (*read.checkpoints.of(worktree.id), *read.checkpoints.aside(worktree.id))
            states = {(shot.tree, shot.head) for each in known for shot in each.snapshots.values()}
            if (snapshot.tree, snapshot.head) not in states:
                await keep_checkpoint(bench, workspace, {checkout.id: snapshot}, "aside")
    await copy_out(bench, abandoned)
