"""Asking for landings, and taking them in turn."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from roost.git import advancing, branches
from roost.model.errors import Guarded, Invalid, NotFound, Refusal
from roost.model.landings import CUT_OFF, Landing, Terms
from roost.model.records import User, Worktree
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.chains.standing import in_landing_order
from roost.workbench.chains.turn_to_land import step_off_its_chain, waits_for_others
from roost.workbench.landing.attempt import Attempt, CalledOff, move
from roost.workbench.landing.landed import has_landed
from roost.workbench.landing.local import land_locally, record_landed
from roost.workbench.landing.remote import land_remotely
from roost.workbench.loose_ends import tie_up
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.projects.find import project_ids
from roost.workbench.repos.changes import has_change
from roost.workbench.repos.members import members_of
from roost.workbench.worktrees.workspace import workspace_of

_LATELY = 20


async def land(
    bench: Workbench,
    actor: User,
    worktrees: Sequence[Worktree],
    terms: Terms,
    environment: Mapping[str, str] | None,
    *,
    automatic: bool = False,
    alone: bool = False,
    is_wanted: Callable[[], bool] | None = None,
) -> list[Landing]:
    """Returns at once. A worktree that is being landed on the same terms isn't queued again.

    Unless it is to land `alone`, one with members stands for each of its repositories that has work to land.
    It is skipped if `is_wanted` no longer holds when its turn comes, or just before it takes effect.
    """
    _require_sound(terms, len({each.id for each in worktrees}))
    worktrees = in_landing_order(bench, worktrees)
    if not alone:
        worktrees = [
            each
            for named in worktrees
            for each in await _with_work(bench, actor, named, worktrees, environment)
        ]
    worktrees = list({each.id: each for each in worktrees}.values())
    for worktree in worktrees:
        bench.settings.checked(authorize_steering(bench, actor, worktree).name)
        workspace_of(bench, worktree).checkout_in_reach()
    landings, new = [], []
    async with bench.store.write() as db:
        for worktree in worktrees:
            alike = (each for each in db.landings.under_way(worktree_id=worktree.id) if each.terms == terms)
            if not (
                landing := next((each for each in alike if not automatic or each.state == "queued"), None)
            ):
                new.append(
                    landing := enter(bench, db, actor, worktree, terms, automatic=automatic, state="queued")
                )
            landings.append(landing)
    for landing in new:
        bench.in_background(_in_its_turn(bench, landing, environment, is_wanted))
    return landings


def enter(
    bench: Workbench,
    db: Queries,
    actor: User,
    worktree: Worktree,
    terms: Terms,
    *,
    automatic: bool,
    **told: str,
) -> Landing:
    landing = Landing(
        UNNUMBERED, worktree.project_id, worktree.id, actor.id, terms, automatic, "queued", bench.now()
    )
    return move(bench, db, db.landings.add(landing), **told)


def list_landings(bench: Workbench, actor: User, project: str | None) -> list[Landing]:
    """Those under way and the last few, oldest first."""
    within = project_ids(bench, actor, project)
    found = [*bench.read.landings.lately(within, _LATELY), *bench.read.landings.under_way()]
    return sorted(
        {e.number: e for e in found if e.project_id in within}.values(), key=lambda each: each.number
    )


def find_landing(bench: Workbench, actor: User, number: int) -> Landing:
    landing = bench.read.landings.find(number=number)
    if not landing or landing.project_id not in visible_projects(bench, actor):
        raise NotFound(f"There is no landing {number}.", hint="`roost queue` lists them.")
    return landing


async def settle_what_was_cut_off(bench: Workbench) -> None:
    """None goes on by itself: it needs the user's environment, which only the last server had."""
    for landing in bench.read.landings.under_way():
        hint = "Land it again; nothing is done twice."
        await _settle(bench, landing.number, state="set_aside", reason=CUT_OFF, hint=hint)


async def _settle(bench: Workbench, number: int, **outcome: Any) -> None:
    """End one that has stopped short. If its base has moved by then, it has landed all the same."""

    async def write_down() -> None:
        landing = bench.read.landings.get(number=number)
        git_dir = bench.read.checkouts.of(landing.worktree_id)[0].git_dir
        has_merged = await asyncio.to_thread(_has_merged, git_dir, landing)
        async with bench.store.write() as db:
            if has_merged:
                record_landed(bench, db, landing)
            else:
                move(bench, db, landing, **outcome)

    await tie_up(bench, f"settle the landing {number}", write_down)


async def _with_work(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    named: Sequence[Worktree],
    environment: Mapping[str, str] | None,
) -> list[Worktree]:
    authorize_steering(bench, actor, worktree)
    if not (members := members_of(bench.read, worktree.id)):
        return [worktree]
    if await waits_for_others(bench, worktree, named, environment):
        return [worktree]  # whose landing says why, and its members don't go ahead of it
    every = [*members, worktree]
    waiting = [each for each in every if await has_change(bench, each) and not has_landed(bench, each.id)]
    # With none, a landing of each says that it is done, or that there is no change.
    return waiting or [each for each in every if has_landed(bench, each.id)] or [worktree]


def _has_merged(git_dir: str, landing: Landing) -> bool:
    if landing.base_after:
        advancing.require_still(git_dir)
    try:
        tip = branches.tip(git_dir, landing.base) if landing.base else None
        return bool(tip and landing.base_after and advancing.contains(git_dir, tip, landing.base_after))
    except Refusal:
        return False


def _require_sound(terms: Terms, count: int) -> None:
    if not count:
        raise Invalid("There is nothing to land.", hint="Name a worktree.")
    if terms.local and terms.draft:
        raise Invalid("A draft is a pull request, and --local opens none.", hint="Give only one of them.")
    if count > 1 and (terms.title or terms.message):
        raise Invalid("A title or a message is for one worktree.", hint="Land them one by one.")
    if any(text is not None and (not text.strip() or "\0" in text) for text in (terms.title, terms.message)):
        raise Invalid("The title or the message is empty, or no text.", hint="Give some, or leave it out.")


async def _in_its_turn(
    bench: Workbench,
    landing: Landing,
    callers: Mapping[str, str] | None,
    is_wanted: Callable[[], bool] | None,
) -> None:
    line = bench.lock(f"queue {landing.project_id}") if landing.terms.local else nullcontext()
    async with line, bench.lock(f"landing {landing.worktree_id}"):
        attempt = Attempt(bench, landing, {}, is_wanted)

        async def end_as(state: str, **why: Any) -> None:
            await _settle(
                bench, landing.number, state=state, notices=tuple(dict.fromkeys(attempt.notices)), **why
            )

        try:
            attempt.require_still_wanted()
            environment = await environment_for_errands(bench, landing.worktree_id, callers)
            await step_off_its_chain(
                bench, attempt.actor, attempt.worktree, environment, local=landing.terms.local
            )
            attempt = Attempt(bench, landing, environment, is_wanted)  # with its checkout as it is now
            await (land_locally if landing.terms.local else land_remotely)(attempt)
        except CalledOff:
            reason = "Its task, or the project's settings, changed meanwhile."
            await end_as("skipped", reason=reason, base_before=None, base_after=None)
        except Refusal as refusal:
            forcible = isinstance(refusal, Guarded)
            await end_as("set_aside", reason=refusal.message, hint=refusal.hint, forcible=forcible)
        except Exception as error:
            hint = "This is a bug in roost. Please report it, with the end of the server's log."
            await end_as("set_aside", reason=f"roost failed: {error!r}.", hint=hint)
            raise
