"""Taking back a removal, a restore or a deletion."""

from collections.abc import Mapping
from dataclasses import replace
from typing import assert_never

from roost.model.access import steers
from roost.model.errors import Invalid, NotFound
from roost.model.records import Operation, User
from roost.model.text import listed
from roost.workbench.access import authorize_in, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.restore import undo_restore
from roost.workbench.compare.pick import undo_pick
from roost.workbench.conflicts.update import undo_update
from roost.workbench.landing.undo import undo_landing
from roost.workbench.proposals.archiving import undo_archiving
from roost.workbench.references import still_there
from roost.workbench.sessions.delete import undo_deletion
from roost.workbench.worktrees.remove import undo_removal
from roost.workbench.worktrees.workspace import workspace_of


def undoable(bench: Workbench, actor: User) -> list[Operation]:
    """The actor's own, and what colleagues did to their work. Newest first."""
    visible = visible_projects(bench, actor)
    done = bench.read.operations.in_state("done", "undoing")

    def is_theirs(operation: Operation) -> bool:
        return operation.owner_id == actor.id or steers(
            actor, bench.read.worktrees.get(id=operation.worktree_id)
        )

    return [each for each in done if each.project_id in visible and is_theirs(each)]


async def undo(
    bench: Workbench,
    actor: User,
    number: int | None,
    *,
    revert: bool = False,
    environment: Mapping[str, str] | None = None,
) -> Operation:
    """Without a number, the latest, with any that were done together with it."""
    operation = _find(bench, actor, number)
    if revert and operation.kind != "land":
        raise Invalid(
            f"Only a landing can be reverted, and that is to {operation.summary}.", hint="Leave out --revert."
        )
    together = [each for each in undoable(bench, actor) if each.batch == operation.batch]
    together = together if operation.batch and number is None else [operation]
    for each in together:
        authorize_in(bench, actor, "change", each.project_id)
        async with bench.lock(each.project_id), bench.lock(each.worktree_id):
            in_their_name = replace(_find(bench, actor, each.number), owner_id=actor.id)
            await take_back(bench, in_their_name, revert=revert, environment=environment)
    return replace(operation, summary=listed(each.summary for each in reversed(together)))


async def take_back(
    bench: Workbench,
    operation: Operation,
    *,
    revert: bool = False,
    environment: Mapping[str, str] | None = None,
) -> None:
    worktree = bench.read.worktrees.get(id=operation.worktree_id)
    match operation.kind:
        case "remove_worktree":
            await undo_removal(bench, workspace_of(bench, worktree), operation)
        case "restore":
            await undo_restore(bench, workspace_of(bench, still_there(worktree)), operation)
        case "update":
            await undo_update(bench, workspace_of(bench, still_there(worktree)), operation)
        case "land":
            await undo_landing(bench, operation, revert=revert, callers=environment)
        case "archive_proposal":
            await undo_archiving(bench, workspace_of(bench, still_there(worktree)), operation)
        case "delete_session":
            await undo_deletion(bench, operation)
        case "pick":
            await undo_pick(bench, operation)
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
