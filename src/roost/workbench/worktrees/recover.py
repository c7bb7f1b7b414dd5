"""Bringing back a worktree whose folder was deleted by hand. Asking again finishes one that was cut off."""

from collections.abc import Mapping
from contextlib import AsyncExitStack

from roost.model.errors import Refusal
from roost.model.records import User, Worktree
from roost.model.text import listed
from roost.workbench.access import authorize_in, authorize_steering, require_fence
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch, watch_again
from roost.workbench.events import announce
from roost.workbench.incarnations.filling import plan_from_checkpoint
from roost.workbench.previews.editor import stop_editor
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.projects.absences import why_gone
from roost.workbench.repos.members import parts_in, top_of, with_members
from roost.workbench.services.changes import stop_service
from roost.workbench.setup.ready import make_ready
from roost.workbench.worktrees.removable import require_idle
from roost.workbench.worktrees.workspace import Workspace, open_workspace


async def recover_worktree(
    bench: Workbench, actor: User, worktree: Worktree, callers: Mapping[str, str] | None
) -> list[str]:
    """With those of its parent and its members that are gone too. Returns what was done, in sentences."""
    authorize_steering(bench, actor, worktree)
    require_fence(bench, worktree.place)
    top, notices = top_of(bench.read, worktree), list[str]()
    environment = await environment_for_errands(bench, top.id, callers)
    async with AsyncExitStack() as locks:
        family = [
            await locks.enter_async_context(open_workspace(bench, each.id))
            for each in with_members(bench.read, top)
        ]
        lost = [each for each in family if await _is_lost(bench, actor, each)]
        if not lost:
            raise Refusal(
                f"The folder of {worktree.name} is there: {worktree.path}.",
                hint=f"For files that it lacks, run `roost restore {worktree.name} CHECKPOINT`. "
                "If its .git is gone, move it aside and try again.",
            )
        await family[0].place.get_ready(environment)
        for each in lost:
            notices += await _bring_back(bench, actor, each, environment)
    await make_ready(bench, actor, top.id, environment, notices)
    await watch_again(bench, top.id)
    return notices


async def _is_lost(bench: Workbench, actor: User, workspace: Workspace) -> bool:
    """Refuses if it is, and can't be brought back now."""
    worktree = workspace.worktree
    await workspace.require_open()
    if await workspace.steward.is_folder(worktree.path):
        return False
    if worktree.borrowed:
        raise why_gone(workspace.project, worktree)
    authorize_in(bench, actor, "change", worktree.project_id)
    workspace.checkout_in_reach()
    require_idle(bench, worktree)  # a process would stay in the folder that was deleted
    return True


async def _bring_back(
    bench: Workbench, actor: User, workspace: Workspace, environment: Mapping[str, str]
) -> list[str]:
    worktree, checkout, place = workspace.worktree, workspace.only_checkout(), workspace.place
    for service in bench.read.services.of(worktree.id):
        await stop_service(bench, actor, service)
    await stop_editor(bench, actor, worktree)
    await unwatch(workspace)
    async with bench.store.write() as db:
        db.setups.remove_all(worktree_id=worktree.id)  # what it made is gone
    latest, apart = bench.read.checkpoints.latest(worktree.id), parts_in(bench.read, worktree)
    plan, snapshot = await plan_from_checkpoint(bench, place, checkout, [each.folder for each in apart])
    has_its_files = await workspace.steward.bring_back(plan, snapshot, place.environment(environment))
    await place.lend(checkout.git_dir, [plan.start], checkout.id)  # now it can have the other branches
    bench.checkpoint_failures.pop(worktree.id, None)
    async with bench.store.write() as db:
        told = {"name": worktree.name, "checkpoint": latest.id if latest and has_its_files else None}
        announce(db, bench.now(), actor, "worktree.recovered", worktree, **told)
    name = worktree.name
    if not latest or not snapshot:
        return [f"{name} is back as its branch has it. It had no checkpoint."]
    if not has_its_files:
        return [
            f"{name} is back as its branch has it, which has moved since its latest checkpoint. "
            f"`roost restore {name} {latest.id}` puts back the files of that."
        ]
    lacking = listed(["ignored files", *(each.path for each in snapshot.left_out)])
    notices = [f"{name} is back from its checkpoint {latest.id}, which doesn't hold {lacking}."]
    if staged := await workspace.steward.staged_otherwise(checkout.path):
        notices.append(
            f"What was staged of {listed(staged)} differs from that, and is in no checkpoint. "
            "If it is newer, run `git restore FILE` there before anything else is staged."
        )
    return notices
