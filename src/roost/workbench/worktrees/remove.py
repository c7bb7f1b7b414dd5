"""Removing a worktree to the trash, and bringing it back."""

from contextlib import AsyncExitStack, nullcontext, suppress
from dataclasses import replace
from functools import partial

from roost.model.errors import DiskFull, Refusal
from roost.model.records import Operation, User, Worktree
from roost.model.repos import folders_overlap
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch
from roost.workbench.events import announce
from roost.workbench.incarnations.closing import close_for_removal
from roost.workbench.incarnations.filling import check_out
from roost.workbench.incarnations.opening import give_up_if_unreachable
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.loose_ends import tie_up, tie_up_later
from roost.workbench.previews.editor import stop_editor
from roost.workbench.references import still_there
from roost.workbench.repos.audience import require_one_audience
from roost.workbench.repos.members import members_of, top_of
from roost.workbench.services.changes import stop_service
from roost.workbench.sessions.archive import mark_archived
from roost.workbench.worktrees.create import make_way_for, set_members_apart
from roost.workbench.worktrees.removable import require_idle, require_saved
from roost.workbench.worktrees.workspace import Workspace, open_workspace, workspace_of


async def remove_worktree(
    bench: Workbench, actor: User, worktree: Worktree, *, force: bool, batch: str | None = None
) -> Operation:
    """With its members. A folder of the user's is only forgotten. In a `batch`, its sessions are archived."""
    if bench.read.users.get(id=worktree.owner_id).removed:
        project = authorize_in(bench, actor, "manage", worktree.project_id)
    else:
        project = authorize_steering(bench, actor, worktree)
    top = top_of(bench.read, worktree)
    if not worktree.parent_id:
        command = f"roost worktrees rm {top.name}"
        await give_up_if_unreachable(bench, actor, top, force=force, command=command)
    async with bench.lock(top.project_id), AsyncExitStack() as locks:
        parent = await locks.enter_async_context(open_workspace(bench, top.id))
        inside = [worktree] if worktree.parent_id else members_of(bench.read, worktree.id)
        going = [await locks.enter_async_context(open_workspace(bench, each.id)) for each in inside]
        going += [] if worktree.parent_id else [parent]
        for each in going:
            authorize_in(bench, actor, "change", each.project.id)
            require_idle(bench, each.worktree)
            for earlier in bench.read.operations.find_all(
                worktree_id=each.worktree.id, kind="remove_worktree", state="doing"
            ):
                await _call_off(bench, earlier)
        for each in [] if worktree.borrowed else going:
            await require_saved(bench, each, worktree.name, force=force)
        for service in (service for each in going for service in bench.read.services.of(each.worktree.id)):
            await stop_service(bench, actor, service)
        for each in going:
            await stop_editor(bench, actor, each.worktree)
        summary = f"remove the worktree {worktree.name}"
        async with bench.store.write() as db:
            operation = db.operations.add(
                Operation(
                    UNNUMBERED,
                    owner_id=actor.id,
                    project_id=project.id,
                    worktree_id=worktree.id,
                    kind="remove_worktree",
                    summary=summary,
                    state="doing",
                    created_at=bench.now(),
                    batch=batch,
                    archived=tuple(s.id for s in db.sessions.of(worktree.id) if batch and not s.archived),
                    members=tuple(each.worktree.id for each in going[:-1]),
                )
            )
        return await finish_removal(bench, going[-1], operation)


async def finish_removal(bench: Workbench, workspace: Workspace, operation: Operation) -> Operation:
    going = taken_by(bench, workspace, operation)
    try:
        if _goes_with_its_workspace(workspace):
            await close_for_removal(bench, workspace.worktree)
        else:
            for each in going:
                await each.require_open()
                await _trash(each, operation)
        async with bench.store.write() as db:
            _mark(bench, db, going, operation, "removed")
            operation = db.operations.change(operation, state="done")
    except Refusal:
        await call_off_removal(bench, operation)
        raise
    if workspace.worktree.parent_id or (workspace.worktree.borrowed and operation.members):
        with suppress(Refusal):  # the parent's folder may have been deleted by hand
            await set_members_apart(bench, top_of(bench.read, workspace.worktree))
    return operation


async def call_off_removal(bench: Workbench, operation: Operation) -> None:
    """Put back what one that is under way has moved, now or as soon as the disk allows."""
    step = partial(_call_off, bench, operation)
    await tie_up(bench, "call off a removal", step, operation.project_id, operation.worktree_id)


async def _call_off(bench: Workbench, operation: Operation) -> None:
    if not bench.read.operations.find(number=operation.number, state="doing"):
        return
    workspace = workspace_of(bench, bench.read.worktrees.get(id=operation.worktree_id))
    if is_at_hand(bench, workspace.worktree):
        await _untrash(taken_by(bench, workspace, operation), operation)
    async with bench.store.write() as db:
        db.operations.remove(operation)


async def undo_removal(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    def is_half_done() -> bool:
        return bool(bench.read.operations.find(number=operation.number, state="undoing"))

    async def finish() -> None:
        if is_half_done():
            await _bring_back(
                bench, workspace_of(bench, workspace.worktree), replace(operation, state="undoing")
            )

    try:
        await _bring_back(bench, workspace, operation)
    except Refusal as refusal:
        if is_half_done():
            tie_up_later(
                bench, "finish an undo", refusal, finish, operation.project_id, operation.worktree_id
            )
            # A second `roost undo` could come too late, and take back something else.
            refusal.hint = f"See to that. roost then brings {workspace.worktree.name} back by itself."
        raise


async def _bring_back(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    worktree, returning = workspace.worktree, taken_by(bench, workspace, operation)
    async with bench.lock(worktree.parent_id) if worktree.parent_id else nullcontext():
        _require_its_place(bench, worktree, operation)
        await make_way_for(bench, worktree)
        for member in (each.worktree for each in returning if each.worktree.parent_id):
            require_one_audience(bench, top_of(bench.read, member), member.project_id)
        async with bench.store.write() as db:
            db.operations.change(operation, state="undoing")
        back: list[Workspace] = []
        try:
            if worktree.parent_id:
                await workspace.require_open()
            if worktree.parent_id or (worktree.borrowed and operation.members):
                members = (each.worktree for each in returning if each.worktree.parent_id)
                await set_members_apart(bench, top_of(bench.read, worktree), *members)
            for each in [] if _goes_with_its_workspace(workspace) else reversed(returning):
                await _untrash([each], operation)
                back.insert(0, each)
                if each.incarnation:
                    await _from_its_checkpoint_if_need_be(bench, each, operation)
        except DiskFull:
            raise  # it may be partly back, and the trash would take room too
        except Refusal:
            for each in back:  # all of them, or none
                await _trash(each, operation)
            async with bench.store.write() as db:
                db.operations.change(operation, state="done")
            if worktree.parent_id:
                with suppress(Refusal):
                    await set_members_apart(bench, top_of(bench.read, worktree))
            raise
        async with bench.store.write() as db:
            _mark(bench, db, returning, operation, "ready")
            db.operations.change(operation, state="undone")


def _goes_with_its_workspace(workspace: Workspace) -> bool:
    """There a trash would not last. It comes back as the next workspace does, from its latest checkpoint."""
    return bool(workspace.incarnation) and not workspace.worktree.parent_id


async def _from_its_checkpoint_if_need_be(bench: Workbench, member: Workspace, operation: Operation) -> None:
    """The trash may have been an earlier workspace's, or a crash may have cut this off."""
    if operation.state == "undoing" or not await member.steward.is_folder(member.worktree.path):
        await check_out(bench, member.place, member.worktree, {})


def taken_by(bench: Workbench, workspace: Workspace, operation: Operation) -> list[Workspace]:
    """What a removal takes, in that order: the members, then the worktree around them."""
    return [*(workspace_of(bench, bench.read.worktrees.get(id=key)) for key in operation.members), workspace]


def _require_its_place(bench: Workbench, worktree: Worktree, operation: Operation) -> None:
    if not worktree.parent_id:
        others = [each for each in bench.read.worktrees.ready([worktree.project_id]) if not each.parent_id]
    else:
        others = members_of(bench.read, still_there(top_of(bench.read, worktree)).id)
    for other in others:
        overlaps = worktree.parent_id and folders_overlap(other.path, worktree.path)
        if other.name == worktree.name or other.path == worktree.path or overlaps:
            raise Refusal(
                f"The worktree {other.name} has taken the place of the one that was removed.",
                hint=f"Run `roost worktrees rm {other.name}`, then `roost undo {operation.number}`.",
            )


def _mark(
    bench: Workbench, db: Queries, workspaces: list[Workspace], operation: Operation, state: str
) -> None:
    actor = db.users.get(id=operation.owner_id)
    what = "worktree.removed" if state == "removed" else "worktree.returned"
    for worktree in (each.worktree for each in workspaces):
        db.worktrees.change(worktree, state=state)
        db.services.release_ports(worktree.id)
        announce(db, bench.now(), actor, what, worktree, name=worktree.name)
    _archive_its_sessions(bench, db, operation, archived=state == "removed")


def _archive_its_sessions(bench: Workbench, db: Queries, operation: Operation, *, archived: bool) -> None:
    for session in filter(None, (db.sessions.find(id=key) for key in operation.archived)):
        mark_archived(bench, db, db.users.get(id=operation.owner_id), session, archived=archived)


def trash_key(operation: Operation, checkout_id: str) -> str:
    return f"{checkout_id}-{operation.number}"


async def _trash(workspace: Workspace, operation: Operation) -> None:
    await unwatch(workspace)
    for checkout in workspace.checkouts:
        with suppress(Refusal):  # it holds nobody's work
            await workspace.steward.remove_folder(workspace.place.scratch_path(checkout.id))
    for checkout in [] if workspace.worktree.borrowed else workspace.checkouts:
        key = trash_key(operation, checkout.id)
        await workspace.steward.trash(
            checkout.path,
            workspace.place.trash_path(key),
            key=key,
            delete_branch=checkout.branch if checkout.made_branch else None,
            repository=checkout.git_dir if workspace.place.local else None,
        )


async def _untrash(workspaces: list[Workspace], operation: Operation) -> None:
    for workspace in reversed(workspaces):
        for checkout in [] if workspace.worktree.borrowed else workspace.checkouts:
            await workspace.steward.untrash(
                checkout.path, workspace.place.trash_path(trash_key(operation, checkout.id))
            )
