"""What a landing would do, and which of its guards would hold it up."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from roost.git import committing, pushing
from roost.model.errors import Refusal
from roost.model.landing_words import commit_message
from roost.model.landings import Landing, Terms
from roost.model.records import User, Worktree
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.chains.turn_to_land import require_its_turn
from roost.workbench.landing.attempt import Attempt
from roost.workbench.landing.local import branch_to_land_on


@dataclass(frozen=True)
class Outlook:
    remote: str | None
    local_base: str | None
    title: str
    message: str
    has_uncommitted_work: bool
    obstacles: Sequence[Refusal]
    notices: Sequence[str]


async def look_ahead(bench: Workbench, actor: User, worktree: Worktree) -> Outlook:
    """It takes a checkpoint, and may open and set up its workspace."""
    authorize_steering(bench, actor, worktree)

    def rehearsal(terms: Terms) -> Attempt:
        about = (UNNUMBERED, worktree.project_id, worktree.id, actor.id)
        return Attempt(bench, Landing(*about, terms, False, "queued", bench.now()), {})

    plain, forced = rehearsal(Terms()), rehearsal(Terms(force=True))
    git_dir, checkout = plain.git_dir, plain.checkout
    obstacles, has_uncommitted_work = [], False
    try:
        plain.require_no_agent_at_work()
    except Refusal as refusal:
        obstacles.append(refusal)
    remotes = await asyncio.to_thread(pushing.remotes_for, git_dir, checkout.branch, checkout.base)
    try:
        await require_its_turn(bench, worktree, None, local=not remotes)
    except Refusal as refusal:
        obstacles.append(refusal)
    try:
        now, _ = await forced.look()
        assert now.head
        has_uncommitted_work = await asyncio.to_thread(committing.tree_of, git_dir, now.head) != now.tree
        await plain.require_harmless_change(now)
    except Refusal as refusal:
        obstacles.append(refusal)
    message = commit_message(plain.title, plain.claim)
    where = remotes[0] if remotes else None, await branch_to_land_on(plain)
    return Outlook(*where, plain.title, message, has_uncommitted_work, obstacles, forced.notices)
