"""Which workspace a worktree has now."""

import asyncio

from roost.model.records import Worktree
from roost.model.workspaces import Incarnation
from roost.places.place import Place, Tenancy
from roost.workbench.bench import Workbench


def lock_of(bench: Workbench, worktree_id: str) -> asyncio.Lock:
    """For changing the state of its last incarnation. It comes after all other locks."""
    return bench.lock(f"the workspace of {worktree_id}")


def is_at_hand(bench: Workbench, worktree: Worktree) -> bool:
    """Whether its files can be reached as things stand, for all that roost knows."""
    last = bench.incarnation_of(worktree)
    return not last or last.state == "open"


def is_in_state(bench: Workbench, incarnation: Incarnation, *states: str) -> bool:
    now = bench.read.incarnations.again(incarnation)
    return bool(now and now.state in states)


def place_of(bench: Workbench, incarnation: Incarnation) -> Place:
    return bench.place_for(bench.read.worktrees.get(id=incarnation.worktree_id), incarnation.number)


def tenancy_of(bench: Workbench, incarnation: Incarnation) -> Tenancy:
    tenancy = place_of(bench, incarnation).tenancy
    assert tenancy
    return tenancy
