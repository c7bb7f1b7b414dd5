"""Around each move of a base, whose files are in the user's own checkout."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from roost.git import mending
from roost.model.errors import Refusal
from roost.workbench.landing.attempt import Attempt
from roost.workbench.loose_ends import tie_up
from roost.workbench.scope.watching import landing_in


@asynccontextmanager
async def moving_base(attempt: Attempt, base: str, old: str, new: str) -> AsyncIterator[None]:
    """If git fails halfway, the files are put back, now or as soon as the disk allows."""
    move = await asyncio.to_thread(mending.foresee, attempt.git_dir, base, old, new, attempt.environment)
    async with landing_in(attempt.bench, attempt.worktree):
        try:
            yield
        except Refusal:
            if move:
                step = partial(asyncio.to_thread, mending.take_back, move, attempt.environment)
                await tie_up(attempt.bench, f"put {move.folder} back", step, attempt.worktree.project_id)
            raise
