"""Putting a worktree's files into an empty workspace."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import replace

from roost.git import repository
from roost.git.layout import git_dir_of
from roost.git.program import Git
from roost.model.changes import Snapshot
from roost.model.checkouts import CheckoutPlan, Sparse
from roost.model.records import Checkout, Worktree
from roost.model.workspaces import Incarnation
from roost.places.place import Place
from roost.workbench.bench import Workbench
from roost.workbench.incarnations.copies import conversations_of, home_in
from roost.workbench.incarnations.standing import place_of
from roost.workbench.repos.members import members_of, part_of


async def fill(bench: Workbench, incarnation: Incarnation, callers: Mapping[str, str]) -> None:
    place, top = place_of(bench, incarnation), bench.read.worktrees.get(id=incarnation.worktree_id)
    members = members_of(bench.read, top.id)
    await place.get_ready(callers)
    folders = [part_of(top, member).folder for member in members]
    await check_out(bench, place, top, callers, vacant=(*incarnation.vacant, *folders), apart=folders)
    for member in members:
        await check_out(bench, place, member, callers)
    await conversations_of(bench, top.id).push(place.steward, home_in(place))


async def check_out(
    bench: Workbench,
    place: Place,
    worktree: Worktree,
    callers: Mapping[str, str],
    *,
    vacant: Sequence[str] = (),
    apart: Sequence[str] = (),
) -> None:
    """As its latest checkpoint has it, or as it was to begin. Safe to repeat."""
    for checkout in bench.read.checkouts.of(worktree.id):
        plan, snapshot = await plan_from_checkpoint(bench, place, checkout, vacant)
        await place.steward.create(plan, place.environment(callers))
        await place.lend(checkout.git_dir, [plan.start], checkout.id)  # now it can have the other branches
        if apart:
            await place.steward.set_apart(checkout.path, apart)
        if snapshot:
            await place.steward.go_on_from(checkout.path, snapshot)


async def plan_from_checkpoint(
    bench: Workbench, place: Place, checkout: Checkout, vacant: Sequence[str]
) -> tuple[CheckoutPlan, Snapshot | None]:
    """With the snapshot to go on from. The place is lent what both need."""
    snapshot = None
    if latest := bench.read.checkpoints.latest(checkout.worktree_id):
        snapshot = await asyncio.to_thread(_as_far_as_known, checkout, latest.snapshots[checkout.id])
    branch, tip = _branch_of(bench, checkout, snapshot)
    commits = [tip, *filter(None, (snapshot.commit, snapshot.merging) if snapshot else ())]
    lent = await place.lend(checkout.git_dir, commits, checkout.id)
    source = checkout.user_checkout
    sparse = await asyncio.to_thread(_sparse_patterns, source) if source else None
    plan = CheckoutPlan(checkout.path, lent, branch, tip, True, sparse=sparse, vacant=tuple(vacant))
    return replace(plan, goes_on=bool(snapshot)), snapshot


def _branch_of(bench: Workbench, checkout: Checkout, latest: Snapshot | None) -> tuple[str, str]:
    """The one that it was last on, and its tip then."""
    if latest and latest.branch and latest.head:
        return latest.branch, latest.head
    for checkpoint in bench.read.checkpoints.of(checkout.worktree_id):
        if (earlier := checkpoint.snapshots[checkout.id]).branch and earlier.head:
            return earlier.branch, earlier.head
    assert checkout.branch
    assert checkout.started_at
    return checkout.branch, checkout.started_at


def _as_far_as_known(checkout: Checkout, snapshot: Snapshot) -> Snapshot:
    """The commit that was being merged may never have left the workspace."""
    is_known = snapshot.merging and repository.commit_of(Git.of(checkout.git_dir), snapshot.merging)
    return snapshot if is_known else replace(snapshot, merging=None)


def _sparse_patterns(user_checkout: str) -> Sparse | None:
    """A worktree outlives the checkout that it was launched from."""
    return repository.sparse_patterns(user_checkout) if git_dir_of(user_checkout) else None
