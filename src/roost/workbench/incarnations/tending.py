"""Looking after each workspace that doesn't last, from what is stored. So a new server only looks again."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from roost.model.errors import Refusal
from roost.model.incarnation_settings import ABANDONED, LOOK, SWEEP
from roost.model.workspaces import Incarnation, IncarnationState
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.automatic import repeat_checkpoint, watch_again
from roost.workbench.incarnations.changes import let_go, look, move
from roost.workbench.incarnations.closing import close_if_idle
from roost.workbench.incarnations.copies import copy_out
from roost.workbench.incarnations.salvage import salvage
from roost.workbench.incarnations.standing import is_in_state, lock_of, tenancy_of
from roost.workbench.repos.members import with_members

_MOST_DOUBLINGS = 6  # of the pause between repeats of a checkpoint


async def keep_tending_workspaces(bench: Workbench) -> None:
    """On a server that has none, it only waits."""
    tended: dict[tuple[str, int], asyncio.Task[None]] = {}
    sweeping = None
    while True:
        bench.incarnations_stirred.clear()
        tended = {key: task for key, task in tended.items() if not task.done()}
        for each in bench.read.incarnations.existing():
            if (key := (each.worktree_id, each.number)) not in tended:
                tended[key] = bench.in_background(_Tender(bench, each).see_to_the_end())
        if not sweeping and (places := bench.read.incarnations.places()):
            sweeping = bench.in_background(_keep_sweeping(bench, places))
        await bench.incarnations_stirred.wait()


async def _keep_sweeping(bench: Workbench, places: set[str]) -> None:
    def is_wanted(key: str, number: int) -> bool:
        return bool(bench.read.incarnations.existing(worktree_id=key, number=number))

    while True:
        places |= bench.read.incarnations.places()  # a place's last worktree may leave an orphan too
        for name in places:
            try:
                await bench.place_kind(name).sweep(bench.settings.usable(), is_wanted)
            except Refusal as refusal:
                log.warning("Can't look for orphaned workspaces in %s: %s", name, refusal.message)
        await asyncio.sleep(bench.settings.usable()[SWEEP])


class _Tender:
    def __init__(self, bench: Workbench, incarnation: Incarnation) -> None:
        self.bench, self.incarnation = bench, incarnation
        self.copied: set[str] = set()
        self.watched_since: float | None = None
        self.repeats, self.next_repeat = 0, 0.0

    async def see_to_the_end(self) -> None:
        # Apart, since a copy that hangs must not keep roost from seeing why.
        await asyncio.gather(self._repeat(self._look), self._repeat(self._work))

    async def _repeat(self, step: Callable[[Incarnation], Awaitable[None]]) -> None:
        bench, complaint = self.bench, ""
        while (now := bench.read.incarnations.again(self.incarnation)) and now.state != "gone":
            try:
                await step(now)
                complaint = ""
            except Exception as error:
                if str(error) != complaint and bench.read.incarnations.again(now) == now:
                    is_a_bug = not isinstance(error, Refusal)
                    log.warning("The workspace of %s: %s", now.worktree_id, error, exc_info=is_a_bug)
                complaint = str(error)
            await asyncio.sleep(bench.settings.usable()[LOOK])

    async def _look(self, now: Incarnation) -> None:
        bench = self.bench
        if now.state in ("abandoned", "closing"):
            await self._see_off(now)
            return
        async with lock_of(bench, now.worktree_id):
            last = bench.read.incarnations.again(now)
            if last and last.state == "opening":  # whoever opened it would have the lock
                async with bench.store.write() as db:
                    let_go(bench, db, last)
            elif last and last.state in ("open", "unreachable"):
                await look(bench, last)

    async def _see_off(self, now: Incarnation) -> None:
        bench, tenancy = self.bench, tenancy_of(self.bench, now)
        is_overdue = bench.now() >= now.since + 3600 * bench.settings.usable()[ABANDONED]
        if now.state == "closing" or is_overdue:
            await tenancy.close(force=is_overdue)
        if is_overdue or (await tenancy.condition()).is_over:
            await tenancy.close()  # one that has ended by itself leaves remains
            await self._move(now, "gone")

    async def _work(self, now: Incarnation) -> None:
        bench = self.bench
        if now.state == "open":
            if self.watched_since != now.since:  # its files may have changed while nobody could look
                if bench.read.incarnations.processes_in(now):  # they may have ended, and have no watch
                    bench.checkpoints_owed |= self._worktree_ids()
                await watch_again(bench, now.worktree_id)
                self.watched_since = now.since
            await copy_out(bench, now, self.copied)
            await self._take_what_is_owed()
            await close_if_idle(bench, now)
        elif now.state == "abandoned" and (await tenancy_of(bench, now).condition()).state == "up":
            await salvage(bench, now)
            await self._move(now, "closing")

    async def _take_what_is_owed(self) -> None:
        """Files that have come to rest would get no other checkpoint. A failing one may be costly."""
        bench = self.bench
        if not (owed := bench.checkpoints_owed & self._worktree_ids()):
            self.repeats, self.next_repeat = 0, 0.0
        elif time.monotonic() >= self.next_repeat:
            for worktree_id in owed:
                await repeat_checkpoint(bench, worktree_id)
            self.next_repeat = time.monotonic() + bench.settings.usable()[LOOK] * 2**self.repeats
            self.repeats = min(self.repeats + 1, _MOST_DOUBLINGS)

    def _worktree_ids(self) -> set[str]:
        top = self.bench.read.worktrees.get(id=self.incarnation.worktree_id)
        return {each.id for each in with_members(self.bench.read, top)}

    async def _move(self, was: Incarnation, state: IncarnationState) -> None:
        async with self.bench.store.write() as db:
            if is_in_state(self.bench, was, was.state):
                move(self.bench, db, was, state)
