"""The checkpoints that nobody asks for. A worktree is watched while any process lives in it."""

from contextlib import suppress

from roost.model.errors import NotFound, Refusal
from roost.model.records import CheckpointReason
from roost.model.settings import CHECKPOINT_LONGEST, CHECKPOINT_SETTLE
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.events import announce
from roost.workbench.worktrees.workspace import Workspace, open_workspace


async def watch(bench: Workbench, workspace: Workspace) -> None:
    worktree_id = workspace.worktree.id
    queued = False

    async def checkpoint() -> None:
        nonlocal queued
        with suppress(NotFound):
            async with open_workspace(bench, worktree_id) as opened:
                queued = False
                await _try_checkpoint(bench, opened, "change", None)

    def on_change() -> None:
        nonlocal queued
        if not queued and not bench.closing.is_set():  # where checkpoints are slow, they must not pile up
            queued = True
            bench.in_background(checkpoint())

    settle, longest = workspace.settings[CHECKPOINT_SETTLE], workspace.settings[CHECKPOINT_LONGEST]
    for checkout in workspace.checkouts:
        await workspace.steward.watch(checkout.path, on_change, settle=settle, longest=longest)


async def checkpoint_after(
    bench: Workbench, worktree_id: str, reason: CheckpointReason, session_id: str | None
) -> None:
    """After a turn or an exit. The last process to end also ends the watching."""
    with suppress(NotFound):  # the worktree was removed meanwhile
        async with open_workspace(bench, worktree_id) as workspace:
            await _try_checkpoint(bench, workspace, reason, session_id)
            if not bench.read.processes.live(worktree_id=worktree_id):
                for checkout in workspace.checkouts:
                    await workspace.steward.unwatch(checkout.path)


async def watch_again(bench: Workbench, worktree_id: str) -> None:
    """When the server starts: the agents have worked on without it."""
    async with open_workspace(bench, worktree_id) as workspace:
        if bench.read.processes.live(worktree_id=worktree_id):
            await watch(bench, workspace)
            await _try_checkpoint(bench, workspace, "change", None)


async def _try_checkpoint(
    bench: Workbench, workspace: Workspace, reason: CheckpointReason, session_id: str | None
) -> None:
    if not workspace.checkouts:
        return
    try:
        await take_checkpoint(bench, workspace, reason, session_id)
    except Refusal as refusal:
        log.warning("No checkpoint of %s: %s", workspace.worktree.name, refusal.message)
        with suppress(Refusal):  # a full disk stops this too
            async with bench.store.write() as db:
                announce(
                    db, bench.now(), "roost", "checkpoint.failed", workspace.worktree, cause=refusal.message
                )
