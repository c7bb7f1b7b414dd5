"""Moving a worktree on to what its predecessors have become."""

import asyncio
import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace

from roost.git import advancing, foundations
from roost.git.foundations import Stand
from roost.git.program import Git
from roost.git.tips import Tip
from roost.model.chains import Chain, Foundation
from roost.model.changes import Snapshot
from roost.model.errors import Refusal
from roost.model.records import Checkout, User, Worktree
from roost.model.tasks import Task
from roost.model.text import listed
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering
from roost.workbench.accounts.environments import callers_of
from roost.workbench.autopilot import charge, seating, spending
from roost.workbench.bench import Workbench
from roost.workbench.chains.fetching import survey
from roost.workbench.chains.predecessors import predecessors_of
from roost.workbench.chains.standing import chain_of
from roost.workbench.chains.survey import Successor, Survey
from roost.workbench.checkpoints.take import latest_files, refs_of
from roost.workbench.conflicts.hand_over import agent_of
from roost.workbench.conflicts.sources import base_tip
from roost.workbench.conflicts.update import Rebase, Updated, merge_in, update
from roost.workbench.events import announce
from roost.workbench.minding.budgets import budgets_reached
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.worktrees.workspace import open_workspace, workspace_of

_THE_TURN_AFTER_A_HAND_BACK = 2  # the first to end is the one that handed back


@dataclass(frozen=True)
class Position:
    """Where a worktree stands, and where it ought to."""

    worktree: Worktree
    checkout: Checkout
    chain: Chain
    task: Task
    now: Snapshot
    stand: Stand | None
    wanted: Survey

    @property
    def is_up_to_date(self) -> bool:
        if not self.stand:
            return not self.wanted.layers
        return self.stand.is_straight and self._is_wanted(self.stand.foundation)

    @property
    def was_taken_back(self) -> bool:
        """It has been moved there, and someone has undone or aborted that."""
        last = self.chain.foundations[-1]
        return self._is_wanted(last) and not (self.stand and self.stand.foundation == last)

    def _is_wanted(self, foundation: Foundation) -> bool:
        return foundation.is_made_of(self.wanted.layers, self.wanted.landed)


def lock_of(bench: Workbench, worktree_id: str) -> asyncio.Lock:
    """Held from a look at its position to the end of its move. It comes before a session's lock."""
    return bench.lock(f"chain {worktree_id}")


async def position_of(
    bench: Workbench, worktree: Worktree, environment: Mapping[str, str] | None, *, to_the_tip: bool = False
) -> Position:
    async with open_workspace(bench, worktree.id) as workspace:
        checkout = workspace.only_checkout()
        now = (await latest_files(bench, workspace)).snapshots[checkout.id]
    assert checkout.chain
    assert checkout.base
    chain, task = checkout.chain, bench.read.tasks.get(id=checkout.chain.task_id)
    stand = await asyncio.to_thread(foundations.stand_of, Git.of(checkout.git_dir), chain, now)
    on = stand.foundation if stand else None
    successor = Successor(task.key, checkout.git_dir, checkout.base, worktree.id, now.head, on)
    predecessors = predecessors_of(bench, task.id, checkout)
    environment = callers_of(bench, worktree.owner_id, environment)
    wanted = await survey(bench, task.project_id, successor, predecessors, environment, to_the_tip=to_the_tip)
    return Position(worktree, checkout, chain, task, now, stand, wanted)


async def bring_up_to_date(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    *,
    from_remote: bool,
    environment: Mapping[str, str] | None,
) -> Updated:
    """What `roost update` does: with its base and, in a chain, with its predecessors."""
    authorize_steering(bench, actor, worktree)
    if chain_of(bench, worktree.id) and not from_remote:
        async with lock_of(bench, worktree.id):
            notices: list[str] = []
            callers = callers_of(bench, worktree.owner_id, environment or os.environ)
            await base_tip(bench, workspace_of(bench, worktree), None, callers, notices)
            position = await position_of(bench, worktree, environment, to_the_tip=True)
            if position.wanted.layers or not position.is_up_to_date:
                moved = await move(bench, actor, position, environment)
                return replace(moved, notices=[*notices, *moved.notices])
    return await update(bench, actor, worktree, from_remote=from_remote, environment=environment)


async def move(
    bench: Workbench,
    actor: User,
    position: Position,
    environment: Mapping[str, str] | None,
    *,
    unasked: bool = False,
) -> Updated:
    """The caller holds its `lock_of`."""
    worktree, checkout, stand, source = (
        position.worktree,
        position.checkout,
        position.stand,
        position.wanted.source,
    )
    new = await asyncio.to_thread(position.wanted.foundation)
    if not (stand and stand.is_straight and stand.foundation.commit == new.commit):
        bridge = await asyncio.to_thread(
            foundations.bridge_to, Git.of(checkout.git_dir), new.commit, stand, source
        )
        new = replace(new, bridge=bridge)
    await asyncio.to_thread(foundations.keep, checkout.git_dir, refs_of(checkout), new)

    def record(db: Queries) -> None:
        db.checkouts.change(checkout, chain=Chain(position.task.id, (*position.chain.foundations, new)))
        announce(db, bench.now(), "roost" if unasked else actor, "chain.changed", worktree, snag=None)
        if stand and not stand.is_straight:
            _pass_over_the_resolving_turn(db, worktree)

    if not new.bridge:
        if new != position.chain.foundations[-1]:
            async with bench.store.write() as db:
                record(db)
        return Updated(source)
    rebase = Rebase(position.now.head, new.commit, position.task.details.title, record, unasked)
    callers = await environment_for_errands(bench, worktree.id, environment)
    with ExitStack() as seat:
        if unasked:
            await _hold_a_seat_for_a_conflict(bench, position, new.bridge, seat)
        return await merge_in(
            bench, actor, worktree, Tip(source, new.bridge, source), callers, environment, rebase
        )


def _pass_over_the_resolving_turn(db: Queries, worktree: Worktree) -> None:
    """Its agent has concluded a merge after its hand-back, so the end of that turn needs nobody."""
    for session in db.sessions.of(worktree.id):
        is_the_only_one_since = session.course.turns_since_hand_back == _THE_TURN_AFTER_A_HAND_BACK
        if session.stage == "finished" and is_the_only_one_since and not session.course.reviews:
            db.sessions.change(session, course=session.on_course(turns_since_hand_back=1).course)


async def _hold_a_seat_for_a_conflict(
    bench: Workbench, position: Position, bridge: str, seat: ExitStack
) -> None:
    """Its agent gets a turn for one, and may have to be resumed, which autopilot's limits must allow."""
    task, agent = position.task, agent_of(bench, position.worktree.id)
    if not agent or not agent.harness or not charge.is_on(bench, task.project_id):
        return
    if (agent.live or charge.waits_for_a_seat(bench, agent)) and not budgets_reached(bench, agent):
        return
    merged = await asyncio.to_thread(advancing.merge, position.checkout.git_dir, position.now.commit, bridge)
    if not merged.conflicts:
        return
    if obstacle := (
        spending.over_its_budget(bench, task)
        or spending.over_the_days_budget(bench, task.project_id)
        or seating.obstacle_to(bench, agent.id, agent.harness)
    ):
        raise Refusal(
            f"It conflicts with {position.wanted.source} in {listed(merged.conflicts)}, "
            f"and its agent can't be resumed yet. {obstacle}",
            hint=f"roost tries again by itself, or `roost update {position.worktree.name}` does it now.",
        )
    seat.enter_context(seating.holding_a_seat(bench, agent.id, agent.harness))
