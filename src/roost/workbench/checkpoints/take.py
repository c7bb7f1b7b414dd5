"""Taking a checkpoint: the steward makes the commits, and the server names them."""

import asyncio
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict

from roost.git import diffs, refs
from roost.git.snapshots import require_true
from roost.model.changes import FileChange, Snapshot
from roost.model.errors import NotFound, Refusal, Unreachable
from roost.model.records import Checkout, Checkpoint, CheckpointReason, User, Worktree
from roost.model.settings import CHECKPOINT_FILE_MB, CHECKPOINT_NEW_FILES
from roost.model.thinning import thinned_out
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_points_to_keep
from roost.workbench.events import announce
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.worktrees.workspace import Workspace, open_workspace


class Limits(TypedDict):
    size_limit: int
    file_limit: int


def limits_of(workspace: Workspace) -> Limits:
    settings = workspace.settings
    return Limits(size_limit=settings[CHECKPOINT_FILE_MB] * 2**20, file_limit=settings[CHECKPOINT_NEW_FILES])


def refs_of(checkout: Checkout) -> str:
    return f"refs/roost/checkpoints/{checkout.id}/"


async def drop_refs(checkout: Checkout) -> None:
    """Its repository may have been deleted by hand, which must not keep the rest of it from going."""
    if await asyncio.to_thread(os.path.isdir, checkout.git_dir):
        await asyncio.to_thread(refs.unpin, checkout.git_dir, refs_of(checkout))


async def take_checkpoint(
    bench: Workbench,
    workspace: Workspace,
    reason: CheckpointReason,
    session_id: str | None = None,
    *,
    opens: bool = True,
    trusts_the_watch: bool = False,
) -> Checkpoint:
    """A launch or a turn always gets one of its own; otherwise the latest serves if nothing has changed.

    It `opens` a workspace if need be. One that `trusts_the_watch` is quicker, but may miss an edit.
    """
    workspace.checkout_in_reach()
    if opens:
        await workspace.require_open()
    since = bench.read.checkpoints.latest(workspace.worktree.id) if trusts_the_watch else None
    snapshots = {each.id: await _snapshot(workspace, each, since) for each in workspace.checkouts}
    latest = bench.read.checkpoints.latest(workspace.worktree.id)
    if latest and reason not in ("launch", "turn") and _alike(latest.snapshots, snapshots):
        return latest
    return await keep_checkpoint(bench, workspace, snapshots, reason, session_id)


async def _snapshot(workspace: Workspace, checkout: Checkout, since: Checkpoint | None) -> Snapshot:
    steward, limits = workspace.steward, limits_of(workspace)
    if workspace.is_as_checked_out:
        return await steward.snapshot_as_checked_out(checkout.path, **limits)
    return await steward.snapshot(
        checkout.path, **limits, since=since.snapshots[checkout.id] if since else None
    )


async def keep_checkpoint(
    bench: Workbench,
    workspace: Workspace,
    snapshots: Mapping[str, Snapshot],
    reason: CheckpointReason,
    session_id: str | None = None,
    *,
    are_collected: bool = False,
) -> Checkpoint:
    worktree = workspace.worktree
    latest = bench.read.checkpoints.latest(worktree.id)
    number = latest.number + 1 if latest else 1
    if reason == "aside":
        number = -1 - len(bench.read.checkpoints.aside(worktree.id))
    checkpoint = Checkpoint(worktree.id, number, reason, session_id, snapshots, bench.now())
    # The ref comes before the row: one that a crash leaves behind is overwritten by the next.
    for checkout in workspace.checkouts:
        commit = snapshots[checkout.id].commit
        if not are_collected:
            await workspace.place.collect(checkout.path, commit, checkout.git_dir)
        if not workspace.place.local:
            await asyncio.to_thread(require_true, checkout.git_dir, snapshots[checkout.id])
        await asyncio.to_thread(refs.pin, checkout.git_dir, refs_of(checkout) + checkpoint.id, commit)
    checkpoint = replace(
        checkpoint, fork_points=await fork_points_to_keep(workspace.checkouts, snapshots, latest)
    )
    async with bench.store.write() as db:
        last = bench.incarnation_of(worktree)
        is_late = reason != "aside" and last and last.number != workspace.incarnation
        if not is_late:
            db.checkpoints.add(checkpoint)
            # An event about a session is taken to tell of that session's own worktree.
            about = (session_id and not worktree.parent_id and db.sessions.find(id=session_id)) or worktree
            told = {"checkpoint": checkpoint.id, "reason": reason}
            announce(db, bench.now(), "roost", "checkpoint.taken", about, **told)
    if is_late:  # the next workspace may have started from the one before it
        aside = await keep_checkpoint(bench, workspace, snapshots, "aside", are_collected=True)
        raise Unreachable(
            f"{worktree.name} has just lost its workspace, whose last files are kept aside as {aside.id}.",
            hint="Try again.",
        )
    return checkpoint


async def latest_files(bench: Workbench, workspace: Workspace, *, to_remove: bool = False) -> Checkpoint:
    """The files as they are now, or as they last were if their folder or their workspace is gone.

    For a reader, a workspace that fails to answer is as good as gone, but not for one who is `to_remove` it.
    """
    latest = bench.read.checkpoints.latest(workspace.worktree.id)
    if not is_at_hand(bench, workspace.worktree):
        if latest:
            return latest
        raise Refusal(
            f"{workspace.worktree.name} has no checkpoint yet, and no workspace.",
            hint="Resume its session, or start another there.",
        )
    try:
        return await take_checkpoint(bench, workspace, "change", opens=False)
    except Refusal as refusal:
        if latest and workspace.incarnation and isinstance(refusal, Unreachable) and not to_remove:
            return latest
        if latest and not await workspace.steward.is_folder(workspace.worktree.path):
            return latest
        raise


async def catch_up(bench: Workbench, actor: User, worktree: Worktree, *, fresh: bool = True) -> Checkpoint:
    """The `latest_files`. Unless they must be `fresh`, the latest checkpoint serves."""
    authorize_in(bench, actor, "see", worktree.project_id)
    if not fresh and (latest := bench.read.checkpoints.latest(worktree.id)):
        return latest
    async with open_workspace(bench, worktree.id) as workspace:
        return await latest_files(bench, workspace)


async def list_checkpoints(bench: Workbench, actor: User, worktree: Worktree) -> list[Checkpoint]:
    authorize_in(bench, actor, "see", worktree.project_id)
    async with open_workspace(bench, worktree.id) as workspace:  # waits for one that is being taken
        workspace.only_checkout()
        return [*bench.read.checkpoints.of(worktree.id), *bench.read.checkpoints.aside(worktree.id)]


def head_outside(bench: Workbench, worktree: Worktree, checkout: Checkout) -> str | None:
    """For a hint, if the project's repository has the worktree's commits and not its branch."""
    latest = None if bench.place_kind(worktree.place).local else bench.read.checkpoints.latest(worktree.id)
    return head[:12] if latest and (head := latest.snapshots[checkout.id].head) else None


def find_checkpoint(bench: Workbench, worktree: Worktree, reference: str) -> Checkpoint:
    """By its id, its number, or a prefix of its commit."""
    checkpoints = [*bench.read.checkpoints.of(worktree.id), *bench.read.checkpoints.aside(worktree.id)]
    for checkpoint in checkpoints:
        if reference in (checkpoint.id, str(checkpoint.number)):
            return checkpoint
    for checkpoint in checkpoints if len(reference) >= 7 else []:
        if any(snapshot.commit.startswith(reference) for snapshot in checkpoint.snapshots.values()):
            return checkpoint
    numbered, kept = re.fullmatch(r"c?([0-9]{1,9})", reference), [each.number for each in checkpoints]
    if numbered and (thinned := thinned_out(worktree.name, int(numbered[1]), kept)):
        raise thinned
    raise NotFound(
        f"{worktree.name} has no checkpoint {reference}.",
        hint=f"`roost checkpoints {worktree.name}` lists them.",
    )


def _alike(old: Mapping[str, Snapshot], new: Mapping[str, Snapshot]) -> bool:
    def content(snapshots: Mapping[str, Snapshot]) -> object:
        return {key: replace(shot, commit="") for key, shot in snapshots.items()}

    return content(old) == content(new)


async def changed_between(checkout: Checkout, old: Checkpoint, new: Checkpoint) -> list[FileChange]:
    trees = old.snapshots[checkout.id].tree, new.snapshots[checkout.id].tree
    return await asyncio.to_thread(diffs.changed_files, checkout.git_dir, *trees)
