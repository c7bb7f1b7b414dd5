"""Thinning and packing checkpoints.

A row goes before its ref, so whatever is listed can be read. A ref without a row is what a crash left, and
goes the next time.
"""

import asyncio
import re
from collections.abc import Collection, Sequence
from functools import partial

from roost.git import refs
from roost.model.disk_settings import HOURLY_DAYS, KEEP_HOURS
from roost.model.records import Checkout, Checkpoint, Worktree
from roost.model.setting_types import Settings
from roost.model.settings import CHECKPOINT_LONGEST
from roost.model.thinning import Mentioned, Retention, dispensable
from roost.model.turns import bounds_of
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import refs_of
from roost.workbench.events import announce
from roost.workbench.review.turns import runs_of

_AT_ONCE = 5000  # rows in a transaction, for which every other write waits
_THINNED = "thinned"  # the ref that keeps their objects for a borrower


async def thin(bench: Workbench, worktree: Worktree, settings: Settings) -> int:
    """Returns how many went."""
    surplus = await bench.store.read_apart(partial(_surplus, worktree, settings, bench.now()))
    count = 0
    for first in range(0, len(surplus), _AT_ONCE):
        # With the lock, no restore has found its target and is yet to log it.
        async with bench.lock(worktree.id), bench.store.write() as db:
            mentioned = db.holdings.mentioned(worktree.id)  # anew, since a comment may have come
            if going := [each.number for each in surplus[first:][:_AT_ONCE] if not mentioned.covers(each)]:
                db.holdings.remove_checkpoints(worktree.id, going)
                announce(db, bench.now(), "roost", "checkpoint.thinned", worktree, count=len(going))
        count += len(going)
    return count


def _surplus(worktree: Worktree, settings: Settings, now: float, db: Queries) -> list[Checkpoint]:
    checkpoints = db.checkpoints.of(worktree.id)[::-1]
    retention = Retention(settings[KEEP_HOURS], settings[HOURLY_DAYS])
    if not dispensable(checkpoints, retention, now, Mentioned()):
        return []
    stored = db.holdings.mentioned(worktree.id)
    numbers = stored.numbers | _around_turns(db, worktree, checkpoints, settings[CHECKPOINT_LONGEST])
    return dispensable(checkpoints, retention, now, Mentioned(numbers, stored.objects))


def _around_turns(db: Queries, worktree: Worktree, checkpoints: Sequence[Checkpoint], lag: float) -> set[int]:
    """Those of deleted sessions too, which `undo` may bring back."""
    return {
        checkpoint.number
        for session in db.sessions.find_all(worktree_id=worktree.top_id)
        for _, *bounds in bounds_of(session.id, list(runs_of(db, session)), checkpoints, lag)
        for checkpoint in bounds
    }


async def release_refs(bench: Workbench, worktree: Worktree, checkout: Checkout) -> None:
    """Of the checkpoints that were thinned out."""
    kept = bench.read.holdings.checkpoint_numbers(worktree.id)
    if max(kept, default=0) > sum(number > 0 for number in kept):
        await asyncio.to_thread(_release, checkout, kept, is_lent=not bench.place_kind(worktree.place).local)


def _release(checkout: Checkout, kept: Collection[int], *, is_lent: bool) -> None:
    """A repository that borrows from this one, or is sent only what it lacks, counts on their objects."""
    prefix, latest = refs_of(checkout), max(kept)

    def is_thinned(ref: str) -> bool:
        """One beyond the latest is being taken: its ref comes before its row."""
        named = re.fullmatch(r"c(\d+)", ref.removeprefix(prefix))
        return bool(named and int(named[1]) < latest and int(named[1]) not in kept)

    thinned = {
        ref: commit for ref, commit in refs.pinned(checkout.git_dir, prefix).items() if is_thinned(ref)
    }
    refs.release(checkout.git_dir, thinned, keeper=prefix + _THINNED if is_lent else None)
