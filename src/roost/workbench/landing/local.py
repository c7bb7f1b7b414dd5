"""Landing by a merge into the base branch, which moves only to a tree that has passed."""

import asyncio
import os

from roost.git import advancing, branches, committing, refs, submodules
from roost.git.program import Git
from roost.git.tips import Tips
from roost.model.errors import Refusal
from roost.model.landings import Landing
from roost.model.records import Operation
from roost.model.text import listed
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.chains.turn_to_land import require_its_turn
from roost.workbench.checkpoints.take import head_outside, refs_of
from roost.workbench.landing.attempt import Attempt, move
from roost.workbench.landing.moving import moving_base

_MOST_ROUNDS = 5


async def land_locally(attempt: Attempt) -> None:
    now, branch = await attempt.look()
    base = await _base(attempt, branch)
    await attempt.note(base=base)
    tip = await _tip(attempt, base)
    if await _merged_tree(attempt, tip, now.commit) == await _tree(attempt, tip):
        earlier = (each.state for each in attempt.bench.read.landings.of(worktree_id=attempt.worktree.id))
        if next((state for state in earlier if state in ("landed", "undone")), None) != "landed":
            await attempt.require_harmless_change(now)
        attempt.notices.append(f"{base} has all of it already.")
        await attempt.note(state="landed", commit=now.head, tree=now.tree)
        return
    await attempt.require_harmless_change(now)
    commit, _ = await attempt.commit(now)
    for _round in range(_MOST_ROUNDS):
        await attempt.note(state="merging")
        old = await _tip(attempt, base)
        # If a predecessor's landing has been undone meanwhile, this commit would bring it back.
        await require_its_turn(attempt.bench, attempt.worktree, attempt.environment, local=True)
        new = await _merge(attempt, branch, old, commit)
        await attempt.check("merge", old, new, await _tree(attempt, new))
        await attempt.note(state="merging", base_before=old, base_after=new)
        if await _advance(attempt, base, old, new):
            return
        attempt.notices.append(f"{base} moved meanwhile, so it was merged and checked again.")
    raise Refusal(
        f"{base} moved each of the {_MOST_ROUNDS} times that it was checked.",
        hint="Land again when it is quiet.",
    )


def record_landed(bench: Workbench, db: Queries, landing: Landing) -> Landing:
    summary = f"land {db.worktrees.get(id=landing.worktree_id).name} on {landing.base}"
    about = (UNNUMBERED, landing.owner_id, landing.project_id, landing.worktree_id)
    db.operations.add(Operation(*about, "land", summary, "done", bench.now(), landing=landing.number))
    return move(bench, db, landing, state="landed")


async def _advance(attempt: Attempt, base: str, old: str, new: str) -> bool:
    git_dir = attempt.git_dir
    lacking = await asyncio.to_thread(submodules.lacking, git_dir, old, new)
    async with attempt.bench.lock(attempt.worktree.project_id):  # an undo moves the base under it too
        attempt.require_still_wanted()
        async with moving_base(attempt, base, old, new):
            if not await asyncio.to_thread(advancing.advance, git_dir, base, old, new, attempt.environment):
                return False
        if lacking:
            attempt.notices.append(
                f"Your checkout lacks the new commit of the submodule {listed(lacking)}. "
                f"If it was made in {attempt.worktree.name}, push it from there."
            )
        async with attempt.bench.store.write() as db:
            attempt.store(db, base_after=new)
            attempt.landing = record_landed(attempt.bench, db, attempt.landing)
    return True


async def branch_to_land_on(attempt: Attempt) -> str | None:
    """Its base. For a remote's branch, such as origin/main, the user's own that stands for it."""
    base, git_dir = attempt.checkout.base, attempt.git_dir
    if not base or not attempt.bench.read.repositories.get(id=attempt.checkout.repository_id).user_checkout:
        return base

    def find() -> str:
        tips = Tips(git_dir)
        tip = tips.of_base(base)
        return tip.branch if tip and tips.of_branch(tip.branch) else base

    return await asyncio.to_thread(find)


async def _base(attempt: Attempt, branch: str) -> str:
    base, name = await branch_to_land_on(attempt), attempt.worktree.name
    if not base or base == branch:
        raise Refusal(
            f"{name} has no base but the branch that it is on.",
            hint=f"Commit its change there, in {attempt.checkout.path}.",
        )
    if not await asyncio.to_thread(branches.tip, attempt.git_dir, base):
        head = head_outside(attempt.bench, attempt.worktree, attempt.checkout)
        raise Refusal(
            f"The base of {name}, {base}, is no branch of this repository's own.",
            hint=f"Open a pull request with `roost land {name}`, or merge {head or branch} by hand.",
        )
    read = attempt.bench.read
    for other in read.checkouts.in_use(attempt.worktree.project_id):
        if other.branch == base:  # its files would move too
            authorize_steering(attempt.bench, attempt.actor, read.worktrees.get(id=other.worktree_id))
    return base


async def _tip(attempt: Attempt, base: str) -> str:
    if tip := await asyncio.to_thread(branches.tip, attempt.git_dir, base):
        return tip
    raise Refusal(f"The branch {base} has been deleted.", hint="Bring it back, then land again.")


async def _tree(attempt: Attempt, commit: str) -> str:
    return await asyncio.to_thread(committing.tree_of, attempt.git_dir, commit)


async def _merged_tree(attempt: Attempt, tip: str, commit: str) -> str:
    merged, name = (
        await asyncio.to_thread(advancing.merge, attempt.git_dir, tip, commit),
        attempt.worktree.name,
    )
    if merged.conflicts:
        raise Refusal(
            f"{name} conflicts with {attempt.landing.base} in {listed(merged.conflicts)}.",
            hint=f"`roost update {name}` hands that to its agent.",
        )
    return merged.tree


async def _merge(attempt: Attempt, branch: str, tip: str, commit: str) -> str:
    git_dir = attempt.git_dir
    if await asyncio.to_thread(advancing.contains, git_dir, commit, tip):
        return commit
    tree = await _merged_tree(attempt, tip, commit)
    git = Git.of(git_dir, attempt.environment).with_variables(**await attempt.identity())
    message = os.fsencode(f"Merge {branch}: {attempt.title}\n")
    merge = await asyncio.to_thread(committing.make, git, tree, [tip, commit], message, attempt.timeout)
    await asyncio.to_thread(
        refs.pin, git_dir, f"{refs_of(attempt.checkout)}merge-{attempt.landing.number}", merge
    )
    return merge
