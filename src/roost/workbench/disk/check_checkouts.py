"""Removing the checkouts that checks ran in, once those have not run for a while. The next makes its own."""

import asyncio
import os

from roost.git import folders
from roost.model.disk_settings import CHECKOUT_DAYS
from roost.model.records import Worktree, new_id
from roost.workbench.bench import Workbench

_DAY = 86_400


async def remove_idle_checkouts(bench: Workbench) -> int:
    """Returns how many went."""
    count, heap = 0, bench.home.path("discarded")
    try:
        for key, checked_at in bench.read.holdings.last_trials().items():
            worktree = bench.read.worktrees.get(id=key)
            days = bench.settings.checked(bench.read.projects.get(id=worktree.project_id).name)[CHECKOUT_DAYS]
            if checked_at <= bench.now() - days * _DAY and bench.place_kind(worktree.place).on_this_machine:
                count += _discard(bench, worktree, heap)
    finally:
        await asyncio.to_thread(folders.remove, heap)
    return count


def _discard(bench: Workbench, worktree: Worktree, heap: str) -> int:
    """With no `await`, so no check starts meanwhile, and by a rename, so none finds half of its packages."""
    if bench.read.trials.find(worktree_id=worktree.id, is_settled=False):
        return 0
    place = bench.place_for(worktree)
    paths = (place.path_outside(place.scratch_path(each.id)) for each in bench.read.checkouts.of(worktree.id))
    present = [path for path in paths if path and os.path.lexists(path)]
    for path in present:
        os.makedirs(heap, mode=0o700, exist_ok=True)
        os.rename(path, os.path.join(heap, new_id()))
    return len(present)
