"""A round of all that keeps the disk within bounds."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from roost.git import packing
from roost.model.disk_settings import TIDY_PAUSE, TOTAL_OUTPUT_MB
from roost.model.errors import Refusal, refusal_for
from roost.model.records import Checkout, User
from roost.workbench.access import authorize
from roost.workbench.bench import Workbench, log
from roost.workbench.disk.check_checkouts import remove_idle_checkouts
from roost.workbench.disk.checkpoints import release_refs, thin
from roost.workbench.disk.records import trim_records
from roost.workbench.undo.expiry import expire

# Of a pause, before the first round. A start has enough to do, and a server may not live for an hour.
_FIRST_PAUSE = 1 / 12


@dataclass
class Tidied:
    output_bytes: int = 0
    check_checkouts: int = 0
    checkpoints: int = 0
    packed_objects: int = 0
    problems: list[Refusal] = field(default_factory=list)


async def keep_tidying(bench: Workbench) -> None:
    packed_at: dict[str, object] = {}
    await asyncio.sleep(bench.settings.usable()[TIDY_PAUSE] * _FIRST_PAUSE)
    while True:
        for problem in (await _Round(bench, packed_at).run()).problems:
            log.warning("Can't tidy up: %s", problem.message)
        await asyncio.sleep(bench.settings.usable()[TIDY_PAUSE])


async def tidy_now(bench: Workbench, actor: User) -> Tidied:
    authorize(actor, "operate", None)
    bench.settings.checked()
    await expire(bench)
    return await _Round(bench, {}).run()


class _Round:
    """Its settings are `checked`: a mistake in the file must not turn a long time into the default."""

    def __init__(self, bench: Workbench, packed_at: dict[str, object]) -> None:
        """`packed_at` has each repository's counts of checkpoints. While those stay, no git runs there."""
        self._bench = bench
        self._packed_at = packed_at
        self._done = Tidied()

    async def run(self) -> Tidied:
        bench, done = self._bench, self._done
        async with bench.lock("tidying"):
            with self._going_on():
                done.check_checkouts = await remove_idle_checkouts(bench)
            with self._going_on():
                limit = bench.settings.checked()[TOTAL_OUTPUT_MB] * 2**20
                done.output_bytes = await trim_records(bench, limit)
            await self._thin()
            await self._pack()
        return done

    async def _thin(self) -> None:
        bench = self._bench
        for worktree in bench.read.worktrees.with_ids(list(await self._counts())):
            with self._going_on():
                settings = bench.settings.checked(bench.read.projects.get(id=worktree.project_id).name)
                self._done.checkpoints += await thin(bench, worktree, settings)

    async def _pack(self) -> None:
        """Before the refs go, by which roost's own objects are known."""
        bench, counts = self._bench, await self._counts()
        by_repository: dict[str, list[Checkout]] = defaultdict(list)
        for checkout in (each for key in counts for each in bench.read.checkouts.of(key)):
            by_repository[checkout.git_dir].append(checkout)
        for git_dir, checkouts in by_repository.items():
            state = {each.id: counts[each.worktree_id] for each in checkouts}
            if state == self._packed_at.get(git_dir) or not await asyncio.to_thread(os.path.isdir, git_dir):
                continue
            problems = len(self._done.problems)
            with self._going_on():
                self._done.packed_objects += await asyncio.to_thread(packing.pack, git_dir)
            for checkout in checkouts:
                if worktree := bench.read.worktrees.find(id=checkout.worktree_id, state="ready"):
                    with self._going_on():
                        await release_refs(bench, worktree, checkout)
            if len(self._done.problems) == problems:
                self._packed_at[git_dir] = state

    async def _counts(self) -> dict[str, tuple[int, int]]:
        return await self._bench.store.read_apart(lambda db: db.holdings.checkpoint_counts())

    @contextmanager
    def _going_on(self) -> Iterator[None]:
        """What fails is tried again in the next round, and holds up nothing else."""
        try:
            yield
        except (Refusal, OSError) as error:
            problem = error if isinstance(error, Refusal) else refusal_for(error, self._bench.home.folder)
            if all(str(each) != str(problem) for each in self._done.problems):
                self._done.problems.append(problem)
