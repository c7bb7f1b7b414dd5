"""Worktrees and their checkpoints."""

from roost.server.context import Actor, Bench, TheWorktree, View
from roost.server.routing import api_router
from roost.wire import worktrees as wire
from roost.workbench.checkpoints import take
from roost.workbench.checkpoints.restore import restore
from roost.workbench.references import find_worktree
from roost.workbench.repos.members import under_their_parents
from roost.workbench.repos.standing import measure_parents
from roost.workbench.worktrees import find, remove

router = api_router("worktrees")


@router.get("/worktrees")
async def list_worktrees(
    bench: Bench, actor: Actor, view: View, project: str | None = None
) -> list[wire.Worktree]:
    """Members follow their parents."""
    found = under_their_parents(bench.read, find.list_worktrees(bench, actor, project))
    await measure_parents(bench, found)
    with bench.store.snapshot():
        return list(map(view.worktree, found))


@router.get("/lookup/worktree")
async def look_up_worktree(
    bench: Bench, actor: Actor, view: View, reference: str | None = None, folder: str | None = None
) -> wire.Worktree:
    """By id, name or session; with no reference, by the folder that the user stands in."""
    return await get_worktree(bench, view, find_worktree(bench, actor, reference, folder))


@router.get("/worktrees/{worktree_id}")
async def get_worktree(bench: Bench, view: View, worktree: TheWorktree) -> wire.Worktree:
    await measure_parents(bench, [worktree])
    return view.worktree(worktree)


@router.delete("/worktrees/{worktree_id}")
async def remove_worktree(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree, force: bool = False
) -> wire.Operation:
    return view.operation(await remove.remove_worktree(bench, actor, worktree, force=force))


@router.get("/worktrees/{worktree_id}/checkpoints")
async def list_checkpoints(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree
) -> list[wire.Checkpoint]:
    return [view.checkpoint(found) for found in await take.list_checkpoints(bench, actor, worktree)]


@router.post("/worktrees/{worktree_id}/checkpoints")
async def take_checkpoint(bench: Bench, actor: Actor, view: View, worktree: TheWorktree) -> wire.Checkpoint:
    """The latest serves if nothing has changed."""
    return view.checkpoint(await take.catch_up(bench, actor, worktree))


@router.post("/worktrees/{worktree_id}/restore")
async def restore_checkpoint(
    bench: Bench, actor: Actor, view: View, worktree: TheWorktree, body: wire.RestoreRequest
) -> wire.Operation:
    return view.operation(await restore(bench, actor, worktree, body["checkpoint"]))
