"""Letting go of what is too old to be undone."""

import asyncio
from contextlib import suppress
from pathlib import Path

from roost.model.errors import DiskFull, Refusal
from roost.model.records import Operation
from roost.model.settings import UNDO_DAYS
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.take import drop_refs
from roost.workbench.inbox.listing import all_items
from roost.workbench.incarnations.closing import demolish
from roost.workbench.incarnations.copies import remove_record
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.transcripts.pictures import remove_pictures
from roost.workbench.worktrees.remove import taken_by, trash_key
from roost.workbench.worktrees.workspace import workspace_of

_DAY = 86_400


async def expire_hourly(bench: Workbench) -> None:
    while True:
        await expire(bench)
        await _forget_what_is_spent(bench)
        await asyncio.sleep(_DAY / 24)


async def expire(bench: Workbench) -> None:
    try:
        # Not `usable`: a mistake in the file must not shorten a long time to the default.
        oldest = bench.now() - bench.settings.checked()[UNDO_DAYS] * _DAY
    except Refusal:
        return
    for operation in bench.read.operations.in_state("done", "expiring"):
        if operation.created_at < oldest or operation.state == "expiring":
            try:
                await _let_go(bench, operation)
            except Refusal as refusal:
                log.warning("Can't expire '%s': %s", operation.summary, refusal.message)


async def _forget_what_is_spent(bench: Workbench) -> None:
    """Results of calls that nobody will repeat, and marks on items that have left the inbox."""
    with suppress(Refusal):
        async with bench.store.write() as db:
            db.tool_results.forget_before(bench.now() - 30 * _DAY)
            current = {item.id for item in all_items(bench, [project.id for project in db.projects.all()])}
            for mark in db.marks.by_item().values():
                if mark.item not in current:
                    db.marks.remove(mark)


async def _let_go(bench: Workbench, operation: Operation) -> None:
    async with bench.lock(operation.worktree_id):
        if not bench.read.operations.find(number=operation.number, state=operation.state):
            return  # undone meanwhile
        is_a_deletion = operation.kind == "delete_session"
        session = bench.read.sessions.find(id=operation.session_id) if is_a_deletion else None
        processes = bench.read.processes.of(session.id) if session else []
        if any(not process.ended for process in processes):
            return  # a shell that it had is still open
        # Or an undo could bring back what is half deleted. On a full disk, making room comes first.
        with suppress(DiskFull):
            async with bench.store.write() as db:
                db.operations.change(operation, state="expiring")
        workspace = workspace_of(bench, bench.read.worktrees.get(id=operation.worktree_id))
        if operation.kind == "remove_worktree":
            for checkout in (c for each in taken_by(bench, workspace, operation) for c in each.checkouts):
                key = trash_key(operation, checkout.id)
                if is_at_hand(bench, workspace.worktree):
                    await workspace.steward.empty_trash(workspace.place.trash_path(key))
                await drop_refs(checkout)
            if not workspace.worktree.parent_id:
                await demolish(bench, workspace.worktree)
        for process in processes:
            await remove_record(bench, process)
        for image in bench.read.images.of(session.id) if session else []:
            await asyncio.to_thread(Path(bench.home.path("images", image.file_name)).unlink, missing_ok=True)
        if session:
            await remove_pictures(bench, session.id)
        async with bench.store.write() as db:
            if session:
                db.sessions.remove(session)
                db.events.forget(session.id)
            db.operations.change(operation, state="expired")
