"""The turns that made a worktree's change, and the files that each of them changed."""

import asyncio
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from roost.git.replaying import replayed
from roost.model.errors import NotFound
from roost.model.records import Checkout, Checkpoint, Session, User, Worktree
from roost.model.settings import CHECKPOINT_LONGEST
from roost.model.transcript import Summary
from roost.model.turns import Run, Turn, bounds_of
from roost.store.queries import Queries
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_point_then
from roost.workbench.checkpoints.take import catch_up
from roost.workbench.review.trees import Trees
from roost.workbench.worktrees.workspace import workspace_of

LAST = "last"

_replayed = lru_cache(64)(replayed)


async def list_turns(
    bench: Workbench, actor: User, worktree: Worktree, *, fresh: bool = True
) -> list[tuple[Turn, Mapping[str, str | None]]]:
    """Oldest first, each with its `Trees.renames`."""
    authorize_in(bench, actor, "see", worktree.project_id)
    checkout = workspace_of(bench, worktree).checkout_in_reach()
    await catch_up(bench, actor, worktree, fresh=fresh)
    return [(turn, await files_of(checkout, turn)) for turn in turns_of(bench, worktree)]


def turns_of(bench: Workbench, worktree: Worktree) -> list[Turn]:
    """Oldest first."""
    checkpoints = bench.read.checkpoints.of(worktree.id)[::-1]
    lag = bench.settings_in_background(worktree.project_id)[CHECKPOINT_LONGEST]
    found = [
        (session, run, before, after)
        for session in bench.read.sessions.of(worktree.id)
        if checkpoints and not session.course.reviews
        for run, before, after in bounds_of(session.id, list(runs_of(bench.read, session)), checkpoints, lag)
    ]
    found.sort(key=lambda each: each[1].began)
    return [Turn(number, *each) for number, each in enumerate(found, 1)]


def find_turn(bench: Workbench, worktree: Worktree, reference: str) -> Turn:
    turns = turns_of(bench, worktree)
    for turn in reversed(turns):
        if reference in (LAST, str(turn.number)):
            return turn
    raise NotFound(
        f"{worktree.name} has no turn {reference}." if turns else f"No agent has worked in {worktree.name}.",
        hint=f"`roost turns {worktree.name}` lists its turns.",
    )


async def own_work(checkout: Checkout, before: Checkpoint, after: Checkpoint) -> Trees:
    """Between two checkpoints, without what a merge or rebase brought from the base meanwhile."""
    old, new = (each.snapshots[checkout.id].tree for each in (before, after))
    base, onto = await fork_point_then(checkout, before), await fork_point_then(checkout, after)
    if base != onto:
        old = await asyncio.to_thread(_replayed, checkout.git_dir, old, base, onto)
    return Trees(checkout.git_dir, old, new)


async def files_of(checkout: Checkout, turn: Turn) -> Mapping[str, str | None]:
    return await asyncio.to_thread((await own_work(checkout, turn.before, turn.after)).renames)


async def turns_by_path(checkout: Checkout, turns: Sequence[Turn]) -> dict[str, list[int]]:
    """The numbers of those that changed each file, under whatever name it had then."""
    numbers: dict[str, list[int]] = {}
    for turn in turns:
        files = await files_of(checkout, turn)
        earlier = {path: numbers.get(old_path or path, ()) for path, old_path in files.items()}
        numbers |= {path: [*before, turn.number] for path, before in earlier.items()}
    return numbers


def runs_of(db: Queries, session: Session) -> Iterator[Run]:
    messages = db.passages.last_of_kind(session.id, "user", None)[::-1]
    summaries = (passage.part for passage in db.passages.last_of_kind(session.id, "summary", None)[::-1])
    spans: list[tuple[float, float | None, bool]] = [
        (part.at - part.seconds, part.at, part.outcome == "completed")
        for part in summaries
        if isinstance(part, Summary)
    ]
    if session.course.run_began is not None:
        spans.append((session.course.run_began, None, False))
    last_ended = -math.inf
    for began, ended, is_completed in spans:
        within = (each for each in messages if last_ended < each.at <= (ended or math.inf))
        yield Run(began, ended, is_completed, next(within, None))
        last_ended = ended or math.inf
