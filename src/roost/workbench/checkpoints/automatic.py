"""The checkpoints that nobody asks for. A worktree is watched while a process lives in it, and then some."""

import asyncio
import math
from collections.abc import Iterable
from contextlib import suppress

from roost.model.errors import NotFound, Refusal, Unreachable
from roost.model.records import CheckpointReason, Project, Session, Worktree
from roost.model.settings import CHECKPOINT_LINGER, CHECKPOINT_LONGEST, CHECKPOINT_SETTLE
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.events import announce
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.repos.members import members_of
from roost.workbench.worktrees.workspace import Workspace, and_its_members, open_workspace

_IDLE_ONES_AT_ONCE = 2  # the steward has requests to serve too


async def watch(bench: Workbench, workspace: Workspace) -> None:
    for each in and_its_members(bench, workspace):
        await _watch(bench, each)


async def _watch(bench: Workbench, workspace: Workspace) -> None:
    worktree_id = workspace.worktree.id
    in_an_app = workspace.worktree.top_id in bench.read.sessions.worktrees_in_apps()
    queued = False

    async def checkpoint() -> None:
        nonlocal queued
        with suppress(NotFound):
            async with open_workspace(bench, worktree_id) as opened:
                queued = False
                await try_checkpoint(bench, opened, "change", None, trusts_the_watch=True)
                if in_an_app and seconds_left_to_watch(bench, opened) <= 0:  # no exit tells of its end
                    await unwatch(opened)

    def on_change() -> None:
        nonlocal queued
        if not queued and not bench.closing.is_set():  # where checkpoints are slow, they must not pile up
            queued = True
            bench.in_background(checkpoint())

    settle, longest = workspace.settings[CHECKPOINT_SETTLE], workspace.settings[CHECKPOINT_LONGEST]
    for checkout in workspace.checkouts:
        # By id, since a folder of the user's may be both a member and a worktree of its own project.
        await workspace.steward.watch(
            checkout.path, on_change, settle=settle, longest=longest, key=worktree_id
        )


async def unwatch(workspace: Workspace) -> None:
    for checkout in workspace.checkouts:
        await workspace.steward.unwatch(checkout.path, workspace.worktree.id)


async def checkpoint_after(
    bench: Workbench, worktree_id: str, reason: CheckpointReason, session_id: str | None
) -> None:
    """After a turn or an exit. Members come first, so whoever hears of the parent's finds theirs."""
    members = members_of(bench.read, worktree_id)
    await asyncio.gather(*(checkpoint_after(bench, each.id, reason, session_id) for each in members))
    with suppress(NotFound):  # the worktree was removed meanwhile
        async with open_workspace(bench, worktree_id) as workspace:
            await try_checkpoint(bench, workspace, reason, session_id)
            await _unwatch_when_idle(bench, workspace)


async def checkpoint_members(
    bench: Workbench, parent_id: str, reason: CheckpointReason, session_id: str | None
) -> None:
    async def checkpoint(member: Worktree) -> None:
        async with open_workspace(bench, member.id) as workspace:
            await try_checkpoint(bench, workspace, reason, session_id)

    await asyncio.gather(*map(checkpoint, members_of(bench.read, parent_id)))


def watch_all_again(bench: Workbench, live: set[str]) -> None:
    """When the server starts: the agents have worked on without it. `live` are the ids of their worktrees."""
    turns = asyncio.Semaphore(_IDLE_ONES_AT_ONCE)

    async def in_its_turn(worktree_id: str) -> None:
        async with turns:
            await watch_again(bench, worktree_id)

    def lasts(worktree_id: str) -> bool:
        """The others are watched by whoever tends their workspace."""
        return not bench.incarnation_of(bench.read.worktrees.get(id=worktree_id))

    live = live | bench.read.sessions.worktrees_in_apps()
    for worktree_id in filter(lasts, live):
        bench.in_background(watch_again(bench, worktree_id))
    since = bench.now() - bench.settings.usable()[CHECKPOINT_LINGER]
    for worktree_id in filter(lasts, bench.read.processes.worktrees_left_since(since) - live):
        bench.in_background(in_its_turn(worktree_id))


async def watch_again(bench: Workbench, worktree_id: str) -> None:
    for member in members_of(bench.read, worktree_id):
        await watch_again(bench, member.id)
    with suppress(NotFound):
        async with open_workspace(bench, worktree_id) as workspace:
            if seconds_left_to_watch(bench, workspace) > 0:
                await watch(bench, workspace)
                await try_checkpoint(bench, workspace, "change", None)
                await _unwatch_when_idle(bench, workspace)


async def _unwatch_when_idle(bench: Workbench, workspace: Workspace) -> None:
    async def look_again(seconds: float) -> None:
        await asyncio.sleep(seconds)
        with suppress(NotFound):
            async with open_workspace(bench, workspace.worktree.id) as opened:
                if seconds_left_to_watch(bench, opened) <= 0:  # or else a later process sees to it
                    await unwatch(opened)

    if (left := seconds_left_to_watch(bench, workspace)) <= 0:
        await unwatch(workspace)
    elif left < math.inf:
        bench.in_background(look_again(left + 1))


def seconds_left_to_watch(bench: Workbench, workspace: Workspace) -> float:
    """People go on by hand where an agent left off. In their own folder, that is none of roost's business,
    and in a sandbox it takes a shell.
    """
    worktree, processes = workspace.worktree, bench.read.processes
    ids = {worktree.id, worktree.top_id}
    if any(processes.live(worktree_id=key) for key in ids) or ids & bench.read.sessions.worktrees_in_apps():
        return math.inf
    last_ending = max(filter(None, map(processes.last_ending, ids)), default=None)
    if worktree.borrowed or not workspace.place.local or last_ending is None:
        return 0
    return last_ending + workspace.settings[CHECKPOINT_LINGER] - bench.now()


def watched_among(bench: Workbench, project: Project, worktrees: Iterable[Worktree]) -> set[str]:
    """The ids of those that have time left to be watched, in three queries."""
    since = bench.now() - bench.settings.usable(project.name)[CHECKPOINT_LINGER]
    live = {process.worktree_id for process in bench.read.processes.live()}
    live |= bench.read.sessions.worktrees_in_apps()
    lingering = bench.read.processes.worktrees_left_since(since)
    ever = live | lingering

    def is_watched(each: Worktree) -> bool:
        lingers = not each.borrowed and bench.place_kind(each.place).local
        return not (ever if lingers else live).isdisjoint((each.id, each.top_id))

    return {each.id for each in worktrees if is_watched(each)}


async def try_checkpoint(
    bench: Workbench,
    workspace: Workspace,
    reason: CheckpointReason,
    session_id: str | None,
    *,
    is_a_repeat: bool = False,
    trusts_the_watch: bool = False,
) -> None:
    """In a workspace that doesn't last, one that fails is owed, and whoever tends that repeats it."""
    worktree = workspace.worktree
    if not workspace.checkouts or worktree.state == "spare" or not is_at_hand(bench, worktree):
        return
    try:
        await take_checkpoint(
            bench, workspace, reason, session_id, opens=False, trusts_the_watch=trusts_the_watch
        )
    except Refusal as refusal:
        if workspace.incarnation:
            bench.checkpoints_owed.add(worktree.id)
        # If the workspace is lost or out of reach, its sessions tell of that, and no repeat is made.
        may_be_away = workspace.incarnation and isinstance(refusal, Unreachable) and not is_a_repeat
        if may_be_away or not is_at_hand(bench, worktree):
            log.warning("No checkpoint of %s: %s", worktree.name, refusal.message)
        else:
            await _tell_of_failure(bench, worktree, refusal.message)
    else:
        bench.checkpoints_owed.discard(worktree.id)
        bench.checkpoint_failures.pop(worktree.id, None)


async def repeat_checkpoint(bench: Workbench, worktree_id: str) -> None:
    with suppress(NotFound):
        async with open_workspace(bench, worktree_id) as workspace:
            await try_checkpoint(bench, workspace, "change", None, is_a_repeat=True)


async def _tell_of_failure(bench: Workbench, worktree: Worktree, cause: str) -> None:
    """Once for as long as it lasts, though a timer may try again every two seconds."""
    if worktree.id in bench.checkpoint_failures and bench.checkpoint_failures[worktree.id][0] == cause:
        return
    bench.checkpoint_failures[worktree.id] = cause, bench.now()  # in memory, so a full disk shows too
    log.warning("No checkpoint of %s: %s", worktree.name, cause)
    with suppress(Refusal):  # a full disk stops this too
        async with bench.store.write() as db:
            live: list[Session | Worktree] = [each for each in db.sessions.of(worktree.id) if each.live]
            for about in live or [worktree]:
                announce(db, bench.now(), "roost", "checkpoint.failed", about, cause=cause)
