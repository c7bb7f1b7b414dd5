"""Taking back a removal, a restore or a deletion."""

from typing import assert_never

from roost.model.errors import NotFound
from roost.model.records import Operation, User
from roost.workbench.access import authorize_in, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.restore import undo_restore
from roost.workbench.conflicts.update import undo_update
from roost.workbench.references import still_there
from roost.workbench.sessions.delete import undo_deletion
from roost.workbench.worktrees.remove import undo_removal
from roost.workbench.worktrees.workspace import workspace_of


def undoable(bench: Workbench, actor: User) -> list[Operation]:
    """The actor's own, newest first."""
    visible = visible_projects(bench, actor)
    done = bench.read.operations.in_state("done", "undoing")
    return [
        operation for operation in done if operation.owner_id == actor.id and operation.project_id in visible
    ]


async def undo(bench: Workbench, actor: User, number: int | None) -> Operation:
    """Without a number, the latest."""
    operation = _find(bench, actor, number)
    authorize_in(bench, actor, "change", operation.project_id)
    async with bench.lock(operation.project_id), bench.lock(operation.worktree_id):
        await take_back(bench, _find(bench, actor, operation.number))
    return operation


async def take_back(bench: Workbench, operation: Operation) -> None:
    worktree = bench.read.worktrees.get(id=operation.worktree_id)
    match operation.kind:
        case "remove_worktree":
            await undo_removal(bench, workspace_of(bench, worktree), operation)
        case "restore":
            await undo_restore(bench, workspace_of(bench, still_there(worktree)), operation)
        case "update":
            await undo_update(bench, workspace_of(bench, still_there(worktree)), operation)
        case "delete_session":
            await undo_deletion(bench, operation)
        case _:
            assert_never(operation.kind)


def _find(bench: Workbench, actor: User, number: int | None) -> Operation:
    for operation in undoable(bench, actor):
        if number in (None, operation.number):
            return operation
    raise NotFound(
        "There is nothing to undo." if number is None else f"There is no operation {number} to undo.",
        hint="`roost undo --list` shows the removals, restores and deletions that can be.",
    )
