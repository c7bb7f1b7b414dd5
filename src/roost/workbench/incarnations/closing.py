"""Closing a workspace that is idle, or whose worktree goes."""

import asyncio
from contextlib import AsyncExitStack, suppress

from roost.git import folders
from roost.model.errors import NotFound, Refusal
from roost.model.incarnation_settings import IDLE
from roost.model.records import Worktree
from roost.model.text import listed
from roost.model.workspaces import Incarnation
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.incarnations.changes import let_go, tell
from roost.workbench.incarnations.copies import copy_out
from roost.workbench.incarnations.standing import is_in_state, lock_of, tenancy_of
from roost.workbench.repos.members import members_of, with_members
from roost.workbench.worktrees.workspace import Workspace, open_workspace


async def close_if_idle(bench: Workbench, incarnation: Incarnation) -> None:
    """Not while it holds work that no checkpoint does."""
    key = incarnation.worktree_id
    if not _is_idle(bench, incarnation):
        return
    async with AsyncExitStack() as locks:
        try:
            inside = [await locks.enter_async_context(open_workspace(bench, key))]
            for member in members_of(bench.read, key):
                inside.append(await locks.enter_async_context(open_workspace(bench, member.id)))
        except NotFound:  # it was removed meanwhile
            return
        if not _is_idle(bench, incarnation):
            return
        try:
            unsaved = [each for workspace in inside for each in await _save(bench, workspace)]
            await copy_out(bench, incarnation)
            obstacle = unsaved and f"No checkpoint holds {listed(unsaved, 5)}."
        except Refusal as refusal:
            obstacle = refusal.message
        async with lock_of(bench, key), bench.store.write() as db:
            if not _is_idle(bench, incarnation):
                return
            if not obstacle:
                tell(bench, db, "roost", "workspace.closed", incarnation)
                let_go(bench, db, incarnation)
                return
            bench.workspaces_needed_at[key] = bench.now()  # it is tried again after as long a time
            if not db.incarnations.find(worktree_id=key, number=incarnation.number, reason=obstacle):
                tell(bench, db, "roost", "workspace.kept", incarnation, obstacle)
                db.incarnations.change(incarnation, reason=obstacle)


def _is_idle(bench: Workbench, incarnation: Incarnation) -> bool:
    read, key = bench.read, incarnation.worktree_id
    if not is_in_state(bench, incarnation, "open"):
        return False
    top = read.worktrees.get(id=key)
    ids = [each.id for each in with_members(read, top)]
    if any(read.processes.live(worktree_id=each) for each in ids):
        return False
    endings = filter(None, map(read.processes.last_ending, ids))
    used_at = max(incarnation.since, bench.workspaces_needed_at.get(key, 0), *endings)
    if bench.now() < used_at + 60 * bench.settings_in_background(top.project_id)[IDLE]:
        return False
    # These need it again in a moment, or after a wait in their queue.
    return not any(
        read.trials.of(worktree_id=each, is_settled=False) or read.landings.under_way(worktree_id=each)
        for each in ids
    )


async def _save(bench: Workbench, workspace: Workspace) -> list[str]:
    """Takes a last checkpoint, and says what that lacks."""
    checkpoint, unsaved = await take_checkpoint(bench, workspace, "change", opens=False), list[str]()
    for checkout in workspace.checkouts:
        unsaved += (f"{left.path} ({left.reason})" for left in checkpoint.snapshots[checkout.id].left_out)
        foundations = (each.commit for each in checkout.chain.foundations) if checkout.chain else ()
        starts = [*filter(None, [checkout.started_at]), *foundations]
        unsaved += await workspace.steward.left_behind(checkout.path, starts)
        if what := await workspace.steward.under_way(checkout.path):
            unsaved.append(f"the {what} that is under way")
    return unsaved


async def close_for_removal(bench: Workbench, top: Worktree) -> None:
    """It has had its last checkpoint, which stands in for the trash. The caller holds the worktree's lock."""
    if (last := bench.incarnation_of(top)) and last.state == "open":
        with suppress(Refusal):  # the copy is a few seconds old at most
            await copy_out(bench, last)
    async with lock_of(bench, top.id), bench.store.write() as db:
        if (last := db.incarnations.last(top.id)) and last.state != "due":
            tell(bench, db, "roost", "workspace.closed", last)
            let_go(bench, db, last, "abandoned" if last.state == "unreachable" else "closing")


async def demolish(bench: Workbench, top: Worktree) -> None:
    """It is gone for good: remove what its place, or the server, still keeps for it."""
    if not bench.incarnation_of(top):
        await bench.place_for(top).demolish()
        return
    try:
        for incarnation in bench.read.incarnations.existing(worktree_id=top.id):
            await tenancy_of(bench, incarnation).close()
        await bench.place_for(top).demolish()
    except Refusal as refusal:  # a sweep finds it later
        log.warning("Can't clear away the workspace of %s: %s", top.name, refusal.message)
    await asyncio.to_thread(folders.remove, bench.home.path("conversations", top.id))
    bench.workspaces_needed_at.pop(top.id, None)
