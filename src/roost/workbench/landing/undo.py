"""Taking a local landing back."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import partial

from roost.git import advancing, branches, committing
from roost.git.program import Git
from roost.model.errors import BuiltOn, Refusal
from roost.model.landings import Landing
from roost.model.records import Operation
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.landing.attempt import Attempt, move
from roost.workbench.landing.moving import moving_base
from roost.workbench.loose_ends import Step, tie_up
from roost.workbench.processes.environment import environment_for_errands


async def undo_landing(
    bench: Workbench, operation: Operation, *, revert: bool, callers: Mapping[str, str] | None
) -> None:
    """While it is the base's tip and no remote has it, the base moves back. Otherwise it takes a `revert`."""
    landing = bench.read.landings.get(number=operation.landing)
    attempt = Attempt(bench, landing, await environment_for_errands(bench, landing.worktree_id, callers))
    git_dir, base, before, after = attempt.git_dir, landing.base, landing.base_before, landing.base_after
    assert base
    assert before
    assert after
    if not (tip := await asyncio.to_thread(branches.tip, git_dir, base)):
        raise Refusal(f"The branch {base} has been deleted.", hint="Bring it back, then try again.")
    if await asyncio.to_thread(_is_still_in, git_dir, tip, before, after):
        is_pushed = await asyncio.to_thread(advancing.is_pushed, git_dir, base, after)
        if revert:
            async with _written_down(bench, operation):
                await _revert(attempt, base, tip, before, after)
        elif is_pushed or tip != after:
            raise BuiltOn(
                f"{base} has {'been pushed' if is_pushed else 'moved on'} since that landing.",
                hint=f"`roost undo {operation.number} --revert` adds a commit that takes it back.",
            )
        else:
            async with _written_down(bench, operation), moving_base(attempt, base, after, before):
                await asyncio.to_thread(advancing.retreat, git_dir, base, after, before, attempt.environment)
    else:
        await _record_undone(bench, operation)


async def settle_undoing(bench: Workbench, operation: Operation) -> None:
    """Of one that was cut off, the base tells whether it has happened. No file moves."""

    async def look() -> None:
        landing = bench.read.landings.get(number=operation.landing)
        git_dir = bench.read.checkouts.of(landing.worktree_id)[0].git_dir
        await asyncio.to_thread(_let_the_branch_follow, git_dir, landing)
        if await asyncio.to_thread(_has_gone, git_dir, landing):
            await _record_undone(bench, operation)
        else:
            async with bench.store.write() as db:
                db.operations.change(operation, state="done")

    await _while_undoing(bench, operation, look)


@asynccontextmanager
async def _written_down(bench: Workbench, operation: Operation) -> AsyncIterator[None]:
    """Or a crash would leave a landing that reads `landed`, and is not in its base."""
    async with bench.store.write() as db:
        db.operations.change(operation, state="undoing")
    try:
        yield
    except Refusal:
        await settle_undoing(bench, operation)
        raise
    await _while_undoing(bench, operation, partial(_record_undone, bench, operation))


async def _while_undoing(bench: Workbench, operation: Operation, step: Step) -> None:
    async def unless_settled() -> None:
        if bench.read.operations.find(number=operation.number, state="undoing"):
            await step()

    await tie_up(bench, "settle the undo of a landing", unless_settled, operation.project_id)


async def _record_undone(bench: Workbench, operation: Operation) -> None:
    async with bench.store.write() as db:
        landing = db.landings.get(number=operation.landing)
        db.operations.change(operation, state="undone")
        for each in db.landings.of(worktree_id=landing.worktree_id, state="landed"):
            if each.number == landing.number or (each.number > landing.number and not each.base_after):
                move(bench, db, each, state="undone")


def _is_still_in(git_dir: str, tip: str, before: str, after: str) -> bool:
    """After a rebase or a squash its change is there, though its commit is not."""
    return advancing.contains(git_dir, tip, after) or _has_its_change(git_dir, tip, before, after)


def _let_the_branch_follow(git_dir: str, landing: Landing) -> None:
    """Or the user would find the landing's reverse staged, and their next commit would take it along."""
    base, before, after = landing.base, landing.base_before, landing.base_after
    assert base
    assert before
    assert after
    advancing.require_still(git_dir)
    if advancing.has_half_retreated(git_dir, base, after, before) and not advancing.is_pushed(
        git_dir, base, after
    ):
        advancing.retreat(git_dir, base, after, before, os.environ)


def _has_gone(git_dir: str, landing: Landing) -> bool:
    assert landing.base
    assert landing.base_before
    assert landing.base_after
    if not (tip := branches.tip(git_dir, landing.base)):
        return False
    return not _has_its_change(git_dir, tip, landing.base_before, landing.base_after)


def _has_its_change(git_dir: str, tip: str, before: str, after: str) -> bool:
    merged = advancing.without(git_dir, tip, before, after)
    return bool(merged.conflicts) or merged.tree != committing.tree_of(git_dir, tip)


async def _revert(attempt: Attempt, base: str, tip: str, before: str, after: str) -> None:
    git_dir = attempt.git_dir
    merged = await asyncio.to_thread(advancing.without, git_dir, tip, before, after)
    if merged.conflicts:
        raise Refusal(
            f"Later work on {base} builds on that landing, in {listed(merged.conflicts)}.",
            hint=f"Take it back by hand: `git diff {after[:12]} {before[:12]} | git apply --3way`.",
        )
    if merged.tree == await asyncio.to_thread(committing.tree_of, git_dir, tip):
        return
    git = Git.of(git_dir, attempt.environment).with_variables(**await attempt.identity())
    message = os.fsencode(f'Revert "{attempt.title}"\n\nThis takes back {before[:12]}..{after[:12]}.\n')
    commit = await asyncio.to_thread(committing.make, git, merged.tree, [tip], message, attempt.timeout)
    async with moving_base(attempt, base, tip, commit):
        if not await asyncio.to_thread(advancing.advance, git_dir, base, tip, commit, attempt.environment):
            raise Refusal(f"{base} has just moved.", hint="Try again.")
