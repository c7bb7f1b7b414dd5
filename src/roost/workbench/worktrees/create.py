"""Making a worktree: all of it, or nothing."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from roost.git import foundations, repository
from roost.git.repository import Location
from roost.model.chains import Chain
from roost.model.checkouts import CheckoutPlan
from roost.model.errors import Refusal
from roost.model.records import Checkout, User, Worktree, new_id
from roost.model.workspaces import Incarnation
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import drop_refs, refs_of
from roost.workbench.events import announce
from roost.workbench.incarnations.closing import demolish
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.loose_ends import tie_up
from roost.workbench.repos.members import members_of, part_of, top_of
from roost.workbench.worktrees.base import Base
from roost.workbench.worktrees.origin import Origin


@dataclass(frozen=True)
class Start:
    branch: str
    new_branch: bool
    base: Base
    tip: str | None = None  # of a branch that exists; a new one starts at its base
    track: str | None = None
    chain: Chain | None = None


@dataclass(frozen=True)
class Making:
    origin: Origin
    worktree: Worktree
    start: Start
    vacant: tuple[str, ...] = ()  # the folders of submodules that are not to be checked out


async def create_worktrees(
    bench: Workbench, actor: User, makings: Sequence[Making], environment: Mapping[str, str]
) -> list[Worktree]:
    """One and its members, or members of one that exists."""
    first = makings[0].worktree
    is_to_be_opened = not first.parent_id and not bench.place_kind(first.place).lasts
    for each in makings:
        await make_way_for(bench, each.worktree)
    if not first.parent_id and not is_to_be_opened:
        await _require_room(bench, first, "choose another name (--name)")
    async with bench.store.write() as db:  # the intent: a start takes back whatever stays `creating`
        for each in makings:
            db.worktrees.add(each.worktree)
            start, commit = each.start, each.start.tip or each.start.base.commit
            checkout = checkout_for(
                each.origin, each.worktree, start.branch, start.base, commit, made_branch=start.new_branch
            )
            db.checkouts.add(replace(checkout, chain=start.chain))
        if is_to_be_opened:
            db.incarnations.add(Incarnation(first.id, 1, "due", bench.now(), vacant=makings[0].vacant))
    try:
        for each in makings:
            await _keep_foundations(bench, each.worktree)
            if not is_to_be_opened:  # that can take minutes, and is done without the project's lock
                await _check_out(bench, each, environment)
        async with bench.store.write() as db:
            for each in makings:
                told = {"name": each.worktree.name, "branch": each.start.branch}
                announce(db, bench.now(), actor, "worktree.created", each.worktree, **told)
            return [db.worktrees.change(each.worktree, state="ready") for each in makings]
    except Exception:
        for each in reversed(makings) if makings[0].worktree.parent_id else makings[:1]:
            await take_back_worktree(bench, each.worktree)
        raise


async def make_way_for(bench: Workbench, worktree: Worktree) -> None:
    """Discard a namesake that a full disk left half made. Later, this one's folder would go in its stead."""
    for namesake in bench.read.worktrees.find_all(
        state="creating", name=worktree.name, parent_id=worktree.parent_id
    ):
        if worktree.parent_id or namesake.project_id == worktree.project_id:
            await discard_worktree(bench, namesake)


async def set_members_apart(bench: Workbench, parent: Worktree, *coming: Worktree) -> None:
    """Keep their folders out of the parent's checkpoints. That comes before a folder does."""
    if bench.read.checkouts.of(parent.id):
        members = [*members_of(bench.read, parent.id), *bench.read.worktrees.members([parent.id], "creating")]
        folders = [part_of(parent, member).folder for member in (*members, *coming)]
        await bench.place_for(parent).steward.set_apart(parent.path, folders)


async def _keep_foundations(bench: Workbench, worktree: Worktree) -> None:
    checkout = bench.read.checkouts.of(worktree.id)[0]
    for foundation in checkout.chain.foundations if checkout.chain else ():
        await asyncio.to_thread(foundations.keep, checkout.git_dir, refs_of(checkout), foundation)


async def _check_out(bench: Workbench, making: Making, environment: Mapping[str, str]) -> None:
    worktree, origin = making.worktree, making.origin
    place = bench.place_for(worktree)
    if worktree.parent_id:
        await set_members_apart(bench, top_of(bench.read, worktree))
        await _require_room(bench, worktree, "give the repository another path")
    else:
        await place.get_ready(environment)
    checkout = bench.read.checkouts.of(worktree.id)[0]
    track = making.start.track if place.local else None
    plan = replace(await plan_from(bench, origin, worktree, checkout), track=track, vacant=making.vacant)
    await place.steward.create(plan, place.environment(environment))
    await place.lend(checkout.git_dir, [plan.start], checkout.id)  # now it can have the other branches


async def _require_room(bench: Workbench, worktree: Worktree, otherwise: str) -> None:
    if await bench.place_for(worktree).steward.is_folder(worktree.path):
        raise Refusal(f"{worktree.path} is in the way.", hint=f"Move it aside, or {otherwise}.")


async def borrow_folder(
    bench: Workbench,
    actor: User,
    origin: Origin,
    worktree: Worktree,
    folder: Location | None,
    base: Base | None,
) -> Worktree:
    """Work in a folder of the user's. Called again, it adds the checkout that `git init` has made since."""
    async with bench.store.write() as db:
        if worktree.state == "creating":
            worktree = db.worktrees.add(replace(worktree, state="ready"))
            announce(db, bench.now(), actor, "worktree.created", worktree, name=worktree.name)
        if folder:
            checkout = checkout_for(origin, worktree, folder.branch, base, folder.head, made_branch=False)
            db.checkouts.add(replace(checkout, user_checkout=None))
    return worktree


async def take_back_worktree(bench: Workbench, worktree: Worktree) -> None:
    """Discard it, now or as soon as the disk allows. Meanwhile it is not listed, and nothing joins it."""
    if worktree.state == "ready":
        async with bench.store.write() as db:
            db.worktrees.change(worktree, state="creating")
            announce(db, bench.now(), "roost", "worktree.removed", worktree, name=worktree.name)
    step = partial(_discard_if_half_made, bench, worktree.id)
    await tie_up(bench, f"take back the worktree {worktree.name}", step, worktree.project_id, worktree.top_id)


async def _discard_if_half_made(bench: Workbench, worktree_id: str) -> None:
    if worktree := bench.read.worktrees.find(id=worktree_id, state="creating"):
        await discard_worktree(bench, worktree)


async def discard_worktree(bench: Workbench, worktree: Worktree, *, is_gone: bool = False) -> None:
    """Take back a worktree in which nothing has run, and its members."""
    place = bench.place_for(worktree)
    if not place.local and not worktree.parent_id:  # its steward may be just what failed
        await demolish(bench, worktree)
        is_gone = True
    is_gone = is_gone or not is_at_hand(bench, worktree)
    for member in (
        *members_of(bench.read, worktree.id),
        *bench.read.worktrees.members([worktree.id], "creating"),
    ):
        await discard_worktree(bench, member, is_gone=is_gone)
    for checkout in bench.read.checkouts.of(worktree.id):
        if not worktree.borrowed and not is_gone:
            await place.steward.discard(await _plan(bench, worktree, checkout))
        await drop_refs(checkout)
    async with bench.store.write() as db:
        db.worktrees.remove(worktree)
        if worktree.state == "ready":
            announce(db, bench.now(), "roost", "worktree.removed", worktree, name=worktree.name)
    if worktree.parent_id and not is_gone:
        with suppress(Refusal):  # the parent may never have been made
            await set_members_apart(bench, top_of(bench.read, worktree))


def checkout_for(
    origin: Origin,
    worktree: Worktree,
    branch: str | None,
    base: Base | None,
    commit: str | None,
    *,
    made_branch: bool,
) -> Checkout:
    assert origin.repository
    return Checkout(
        id=new_id(),
        worktree_id=worktree.id,
        repository_id=origin.repository.id,
        position=0,
        path=worktree.path,
        git_dir=origin.git_dir,
        user_checkout=origin.checkout.top if origin.checkout and not origin.checkout.is_bare else None,
        branch=branch,
        made_branch=made_branch,
        base=base.name if base else None,
        started_at=commit,
    )


async def plan_from(bench: Workbench, origin: Origin, worktree: Worktree, checkout: Checkout) -> CheckoutPlan:
    """It is as sparse as the user's checkout."""
    top = origin.checkout.top if origin.checkout else None
    sparse = await asyncio.to_thread(repository.sparse_patterns, top) if top else None
    return replace(await _plan(bench, worktree, checkout), sparse=sparse)


async def _plan(bench: Workbench, worktree: Worktree, checkout: Checkout) -> CheckoutPlan:
    assert checkout.started_at
    place = bench.place_for(worktree)
    lent = await place.lend(checkout.git_dir, [checkout.started_at], checkout.id)
    # A place with a git directory of its own has none of the project's branches.
    new_branch = checkout.made_branch or not place.local
    branch = checkout.branch or "HEAD"  # a spare has none
    return CheckoutPlan(checkout.path, lent, branch, checkout.started_at, new_branch)
