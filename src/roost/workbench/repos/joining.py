"""Giving a worktree its members."""

import asyncio
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace

from roost.git import advancing, remote, repository
from roost.model.names import branch_for
from roost.model.records import User, Worktree, new_id
from roost.model.repos import Child, clash_with
from roost.model.settings import BRANCH_PATTERN
from roost.workbench.bench import Workbench
from roost.workbench.repos.audience import require_one_audience
from roost.workbench.repos.children import Joiner
from roost.workbench.repos.members import member_name, parts_in
from roost.workbench.worktrees.base import Base, find_base, mention_uncommitted, refresh
from roost.workbench.worktrees.create import Making, Start, borrow_folder, create_worktrees, set_members_apart
from roost.workbench.worktrees.workspace import Workspace


async def plan_members(
    bench: Workbench,
    parent: Worktree,
    joiners: Sequence[Joiner],
    environment: Mapping[str, str],
    notices: list[str],
) -> list[Making]:
    """Each gets a branch named after the parent."""
    makings: list[Making] = []
    for joiner in joiners:
        origin, settings = joiner.origin, bench.settings.checked(joiner.origin.project.name)
        await refresh(origin, settings, environment, notices)
        base = await asyncio.to_thread(_base_of, joiner)
        notices += await mention_uncommitted(origin, base)
        taken = await asyncio.to_thread(repository.branches, origin.git_dir)
        taken += (each.start.branch for each in makings if each.origin.git_dir == origin.git_dir)
        start = Start(branch_for(settings[BRANCH_PATTERN], parent.name, taken), True, base)
        makings.append(Making(origin, _record(bench, parent, joiner), start))
    return makings


async def add_lacking(
    bench: Workbench,
    actor: User,
    workspace: Workspace,
    joiners: Sequence[Joiner],
    environment: Mapping[str, str],
    notices: list[str],
) -> list[Worktree]:
    """All of those that a worktree lacks, or none."""
    parent = workspace.worktree
    present = [Child(part.name, part.folder) for part in parts_in(bench.read, parent)]
    lacking = [each for each in joiners if not clash_with(each.child, present)]
    if parent.borrowed:
        return await _borrow(bench, actor, parent, lacking)
    if lacking:
        await workspace.require_open()
    for joiner in [each for each in lacking if not each.is_named]:
        # An older worktree may have it as an ordinary submodule, and must still be joinable.
        if await workspace.steward.paths_under(os.path.join(parent.path, joiner.child.path)):
            notices.append(f"The repository {joiner.child.name} is left out, since its folder has files.")
            lacking.remove(joiner)
    if not lacking:
        return []
    await workspace.require_folder()
    makings = await plan_members(bench, parent, lacking, environment, notices)
    return await create_worktrees(bench, actor, makings, environment)


async def _borrow(
    bench: Workbench, actor: User, parent: Worktree, joiners: Sequence[Joiner]
) -> list[Worktree]:
    members = []
    for joiner in joiners:
        member, checkout = _record(bench, parent, joiner), joiner.origin.checkout
        if checkout and checkout.top == member.path:
            members.append(await borrow_folder(bench, actor, joiner.origin, member, checkout, None))
    if joiners or parts_in(bench.read, parent):
        await set_members_apart(bench, parent)
    return members


def _record(bench: Workbench, parent: Worktree, joiner: Joiner) -> Worktree:
    require_one_audience(bench, parent, joiner.origin.project.id)
    return replace(
        parent,
        id=new_id(),
        project_id=joiner.origin.project.id,
        name=member_name(parent, joiner.child.name),
        path=os.path.join(parent.path, joiner.child.path),
        state="creating",
        created_at=bench.now(),
        parent_id=parent.id,
    )


def _base_of(joiner: Joiner) -> Base:
    """A submodule is on no branch as a rule, and only a branch can be landed on.

    Not just any that has its commit, since those of other sessions do.
    """
    origin = joiner.origin
    base = find_base(origin, joiner.child.base)
    if joiner.child.base or base.name != base.commit:
        return base
    default = remote.default_branch(origin.git_dir)
    for name in (default.removeprefix("origin/"), default) if default else ("main", "master"):
        if advancing.contains(origin.git_dir, name, base.commit):
            return Base(name, base.commit)
    return base
