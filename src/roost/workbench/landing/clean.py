"""Clearing away the worktrees whose work has landed."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from roost.git import committing, diffs, submodules
from roost.model.access import steers
from roost.model.changes import Snapshot
from roost.model.errors import Refusal
from roost.model.landings import Landing
from roost.model.records import Checkout, Operation, User, Worktree, new_id
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import latest_files
from roost.workbench.landing.landed import landing_of_all
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.pull_requests.refresh import refresh
from roost.workbench.repos.changes import has_change
from roost.workbench.repos.members import with_members
from roost.workbench.sessions.stop import stop
from roost.workbench.sessions.succession import require_unoccupied
from roost.workbench.worktrees.find import list_worktrees
from roost.workbench.worktrees.removable import require_no_errand_or_shell, require_saved
from roost.workbench.worktrees.remove import remove_worktree
from roost.workbench.worktrees.workspace import open_workspace


@dataclass(frozen=True)
class Cleaned:
    worktree: Worktree
    operation: Operation | None = None
    kept_because: str | None = None


def unsettled_tasks(bench: Workbench, worktree: Worktree) -> list[str]:
    """The keys of those that were worked on there. Only the user marks a task done."""
    tasks = (bench.read.tasks.find(id=each.task_id) for each in bench.read.sessions.of(worktree.id))
    return sorted({task.key for task in tasks if task and task.status in ("in_progress", "in_review")})


async def clean(
    bench: Workbench,
    actor: User,
    project: str | None,
    callers: Mapping[str, str] | None,
    *,
    dry_run: bool,
    only: Collection[str] | None = None,
) -> list[Cleaned]:
    """Their agents are stopped and their sessions archived. One undo brings all of them back."""
    batch, cleaned = new_id(), list[Cleaned]()
    for worktree in list_worktrees(bench, actor, project):
        if (
            worktree.parent_id
            or not steers(actor, worktree)
            or (only is not None and worktree.id not in only)
        ):
            continue
        repos = [] if worktree.borrowed else with_members(bench.read, worktree)
        try:
            if not (landed := [e for e in repos if await _was_ever_landed(bench, actor, e, callers)]):
                continue
            await _require_all_landed(bench, worktree, landed)
            for each in repos:
                require_no_errand_or_shell(bench, each)
            for proposal in bench.read.proposals.under_way([worktree.id]):
                raise Refusal(f"Its proposal, {proposal.change}, has not been archived.", hint="")
            going = {each.worktree.id for each in cleaned if not each.kept_because}
            for each in repos:
                _require_no_base_of_another(bench, each, going)
            sessions = bench.read.sessions.of(worktree.id)
            for session in sessions:
                require_unoccupied(bench.read, session)
                if session.live and not session.harness:
                    raise Refusal(f"The command {session.id} is running.", hint="")
            if dry_run:
                cleaned.append(Cleaned(worktree))
                continue
            for session in sessions:
                await stop(bench, actor, session)
            await _require_all_landed(bench, worktree, landed)
            cleaned.append(
                Cleaned(worktree, await remove_worktree(bench, actor, worktree, force=True, batch=batch))
            )
        except Refusal as refusal:
            cleaned.append(Cleaned(worktree, kept_because=refusal.message))
    return cleaned


async def _was_ever_landed(
    bench: Workbench, actor: User, worktree: Worktree, callers: Mapping[str, str] | None
) -> bool:
    if (known := bench.read.pull_requests.latest(worktree.id)) and known.state == "open":
        await refresh(bench, actor, worktree, await environment_for_errands(bench, worktree.id, callers))
        known = bench.read.pull_requests.latest(worktree.id)
    return bool(
        (known and known.state == "merged")
        or bench.read.landings.find(worktree_id=worktree.id, state="landed")
    )


def _require_no_base_of_another(bench: Workbench, worktree: Worktree, going: set[str]) -> None:
    """Its branch would go with it."""
    own = {(each.git_dir, each.branch) for each in bench.read.checkouts.of(worktree.id) if each.made_branch}
    for other in bench.read.worktrees.ready([worktree.project_id]):
        bases = {(each.git_dir, each.base) for each in bench.read.checkouts.of(other.id)}
        if other.top_id not in going and own & bases:
            raise Refusal(f"Its branch is the base of {other.name}.", hint="")


async def _require_all_landed(bench: Workbench, parent: Worktree, landed: Collection[Worktree]) -> None:
    """In it and in its members. Those that were never `landed` must have nothing to land."""
    for each in with_members(bench.read, parent):
        try:
            if each in landed:
                await _require_nothing_newer(bench, each)
            elif await has_change(bench, each):
                raise Refusal("It has work that was never landed.", hint="")
        except Refusal as refusal:
            raise Refusal(f"{each.name}: {refusal.message}", hint="") if each.parent_id else refusal from None
        if each not in landed:
            async with open_workspace(bench, each.id) as workspace:
                await require_saved(bench, workspace, parent.name, force=False)


async def _require_nothing_newer(bench: Workbench, worktree: Worktree) -> None:
    async with open_workspace(bench, worktree.id) as workspace:
        checkout = workspace.only_checkout()
        now = (await latest_files(bench, workspace)).snapshots[checkout.id]
    pull_request = bench.read.pull_requests.latest(worktree.id)
    # Its agent may have pushed the last commit itself.
    is_what_was_merged = (
        pull_request
        and (pull_request.state, pull_request.head) == ("merged", now.head)
        and await asyncio.to_thread(committing.tree_of, checkout.git_dir, pull_request.head) == now.tree
    )
    if not (landing := landing_of_all(bench, worktree.id)) and not is_what_was_merged:
        raise Refusal("It has work that is newer than what was landed.", hint="")
    if now.left_out:
        raise Refusal(
            f"It has files that were never landed: {listed(e.path for e in now.left_out)}.", hint=""
        )
    if only_here := await asyncio.to_thread(_what_only_it_has, checkout, now, landing):
        raise Refusal(only_here, hint="")


def _what_only_it_has(checkout: Checkout, now: Snapshot, landing: Landing | None) -> str | None:
    """The record of a landing doesn't know what people have done with git since."""
    git_dir, branch = checkout.git_dir, checkout.branch if checkout.made_branch else None
    if branch and diffs.left_behind(git_dir, branch, now.head):
        return f"Its branch, {branch}, has commits that were never landed."
    if not (landing and landing.terms.local):
        return None
    if diffs.unsaved(git_dir, now, landing.base, checkout.started_at):
        return f"What was landed is no longer in {landing.base}."
    if checkout.started_at and (lacking := submodules.lacking(git_dir, checkout.started_at, now.tree)):
        return f"Your checkout lacks the commit that it has of the submodule {listed(lacking)}."
    return None
