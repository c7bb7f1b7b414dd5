"""Putting a worktree's files back as a checkpoint has them, and undoing that."""

from collections.abc import Callable

from roost.model.errors import Refusal
from roost.model.records import Checkpoint, Operation, User, Worktree
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import find_checkpoint, keep_checkpoint, limits_of, take_checkpoint
from roost.workbench.events import announce
from roost.workbench.loose_ends import tie_up
from roost.workbench.worktrees.workspace import Workspace, open_workspace, require_no_commit_under_way


async def restore(bench: Workbench, actor: User, worktree: Worktree, reference: str) -> Operation:
    project = authorize_steering(bench, actor, worktree)
    async with open_workspace(bench, worktree.id) as workspace:
        await _require_at_rest(bench, workspace)
        target = find_checkpoint(bench, worktree, reference)
        before = await _save(bench, workspace, target)
        summary = f"restore {worktree.name} to {target.id}"
        # Logged before any file moves, so a restore that is cut off can be finished or undone.
        async with bench.store.write() as db:
            operation = db.operations.add(
                Operation(
                    number=UNNUMBERED,
                    owner_id=actor.id,
                    project_id=project.id,
                    worktree_id=worktree.id,
                    kind="restore",
                    summary=summary,
                    state="doing",
                    created_at=bench.now(),
                    before=before.number,
                    target=target.number,
                )
            )
        return await _restore(bench, workspace, operation, target, before)


async def finish_restore(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    """After a crash. The files may have been edited since, so they are saved once more."""
    target = _checkpoint(bench, operation, operation.target)
    try:
        saved = await _save(bench, workspace, target)
    except Refusal:
        await _leave_as_it_is(bench, operation)
        raise
    await _restore(bench, workspace, operation, target, saved)


async def undo_restore(
    bench: Workbench,
    workspace: Workspace,
    operation: Operation,
    along: Callable[[Queries], None] = lambda db: None,
) -> None:
    """`along` commits with its end."""
    before = _checkpoint(bench, operation, operation.before)
    if operation.state == "done":
        await _require_at_rest(bench, workspace)
        await _require_unmoved(bench, workspace, operation, before)
    try:
        saved = await _save(bench, workspace, before)
        async with bench.store.write() as db:
            db.operations.change(operation, state="undoing")
        await _check_out(bench, workspace, before, saved)
        async with bench.store.write() as db:
            db.operations.change(operation, state="undone")
            along(db)
            actor = db.users.get(id=operation.owner_id)
            announce(db, bench.now(), actor, "worktree.restored", workspace.worktree, checkpoint=before.id)
    except Refusal:
        await _leave_as_it_is(bench, operation)
        raise


async def _restore(
    bench: Workbench, workspace: Workspace, operation: Operation, target: Checkpoint, saved: Checkpoint
) -> Operation:
    try:
        after = await _check_out(bench, workspace, target, saved)
        async with bench.store.write() as db:
            actor = db.users.get(id=operation.owner_id)
            announce(db, bench.now(), actor, "worktree.restored", workspace.worktree, checkpoint=target.id)
            return db.operations.change(operation, state="done", after=after.number)
    except Refusal as refusal:
        await _leave_as_it_is(bench, operation)
        raise Refusal(
            f"The restore stopped part of the way: {refusal.message}",
            hint=f"{refusal.hint} `roost undo {operation.number}` puts the files back as they were.",
        ) from None


async def _leave_as_it_is(bench: Workbench, operation: Operation) -> None:
    """A restore or its undo. Then it can be undone, and no later server finishes it over later work."""

    async def close() -> None:
        if bench.read.operations.get(number=operation.number).state in ("doing", "undoing"):
            async with bench.store.write() as db:
                db.operations.change(operation, state="done", after=None)

    await tie_up(bench, "note a restore that stopped", close, operation.worktree_id)


async def _save(bench: Workbench, workspace: Workspace, target: Checkpoint) -> Checkpoint:
    for checkout in workspace.checkouts:
        await workspace.require_commit(checkout, target.snapshots[checkout.id].commit)
    snapshots = {
        checkout.id: await workspace.steward.save_for_restore(
            checkout.path, target.snapshots[checkout.id].commit, **limits_of(workspace)
        )
        for checkout in workspace.checkouts
    }
    return await keep_checkpoint(bench, workspace, snapshots, "before")


async def _check_out(
    bench: Workbench, workspace: Workspace, target: Checkpoint, saved: Checkpoint
) -> Checkpoint:
    snapshots = {
        checkout.id: await workspace.steward.restore(
            checkout.path, target.snapshots[checkout.id].commit, saved.snapshots[checkout.id]
        )
        for checkout in workspace.checkouts
    }
    return await keep_checkpoint(bench, workspace, snapshots, "restore")


async def _require_at_rest(bench: Workbench, workspace: Workspace) -> None:
    workspace.only_checkout()
    await workspace.require_folder()
    require_no_commit_under_way(bench, workspace.worktree)
    for session in bench.read.sessions.of(workspace.worktree.id):
        if session.status.activity == "working":
            raise Refusal(
                f"The session {session.id} is still working in {workspace.worktree.name}.",
                hint=f"Wait for it, or run `roost stop {session.id}` first.",
            )


async def _require_unmoved(
    bench: Workbench, workspace: Workspace, operation: Operation, before: Checkpoint
) -> None:
    if operation.after is None:
        return  # it stopped part of the way
    left, now = (
        _checkpoint(bench, operation, operation.after),
        await take_checkpoint(bench, workspace, "change"),
    )
    if any(now.snapshots[key].tree != snapshot.tree for key, snapshot in left.snapshots.items()):
        name = workspace.worktree.name
        raise Refusal(
            f"The files of {name} have changed since that restore.",
            hint=f"To go back all the same, run `roost restore {name} {before.id}`.",
        )


def _checkpoint(bench: Workbench, operation: Operation, number: int | None) -> Checkpoint:
    return bench.read.checkpoints.get(worktree_id=operation.worktree_id, number=number)
