"""A project's spare worktree, which is checked out and set up before a launch asks for it.

No listing has it. Its folder is named by its id and never moves, since a set-up writes that path into files.
"""

import asyncio
from collections.abc import Mapping

from roost.model.errors import Refusal
from roost.model.records import User, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch
from roost.workbench.events import announce
from roost.workbench.incarnations.copies import remove_record
from roost.workbench.sessions.stop import stop_process
from roost.workbench.worktrees.create import Making, checkout_for, make_way_for, plan_from, take_back_worktree
from roost.workbench.worktrees.workspace import workspace_of


async def take_spare(
    bench: Workbench, actor: User, making: Making, environment: Mapping[str, str], notices: list[str]
) -> Worktree | None:
    """In place of the worktree that `making` would make, if it is ready and can become that."""
    wanted, start, lock = making.worktree, making.start, lock_of(bench, making.worktree.project_id)
    if lock.locked() or not (spare := spare_of(bench, wanted.project_id)) or not _fits(bench, spare, making):
        return None
    async with lock, bench.lock(spare.id):
        await make_way_for(bench, wanted)
        async with bench.store.write() as db:  # the intent: a start takes back whatever stays `creating`
            spare = db.worktrees.change(spare, name=wanted.name, state="creating", created_at=bench.now())
            checkout = db.checkouts.change(
                db.checkouts.of(spare.id)[0],
                branch=start.branch,
                made_branch=True,
                base=start.base.name,
                started_at=start.base.commit,
            )
        try:
            plan = await plan_from(bench, making.origin, spare, checkout)
            await bench.place_for(spare).steward.take_over_spare(plan, environment)
            async with bench.store.write() as db:
                if run := db.setups.find(worktree_id=spare.id):  # those files may have been edited since
                    db.setups.change(run, copied=())
                announce(
                    db, bench.now(), actor, "worktree.created", spare, name=spare.name, branch=start.branch
                )
                return db.worktrees.change(spare, state="ready")
        except Refusal as refusal:
            notices.append(f"The spare worktree was of no use. {refusal.message}")
            await discard_spare(bench, spare)
            return None


def _fits(bench: Workbench, spare: Worktree, making: Making) -> bool:
    wanted, start, has = making.worktree, making.start, bench.read.checkouts.of(spare.id)[0]
    would_have = checkout_for(making.origin, wanted, None, None, None, made_branch=False)
    return (
        (spare.owner_id, spare.place) == (wanted.owner_id, wanted.place)
        and (has.git_dir, has.user_checkout) == (would_have.git_dir, would_have.user_checkout)
        and not bench.read.setups.find(worktree_id=spare.id, state="running")
        and start.new_branch
        and not (start.tip or start.chain or making.vacant)
    )


async def discard_spare(bench: Workbench, spare: Worktree) -> None:
    for process in bench.read.processes.find_all(worktree_id=spare.id):
        if not process.ended:  # a set-up that an earlier server started
            await stop_process(bench, process)
        await remove_record(bench, process)
    async with bench.store.write() as db:  # half of one must not be taken for a spare
        spare = db.worktrees.change(spare, state="creating")
    await unwatch(workspace := workspace_of(bench, spare))
    if not await workspace.steward.is_folder(workspace.checkouts[0].git_dir):  # git can't vouch for it then
        await workspace.steward.remove_folder(spare.path)
    await take_back_worktree(bench, spare)


def spare_of(bench: Workbench, project_id: str) -> Worktree | None:
    return bench.read.worktrees.find(project_id=project_id, state="spare")


def lock_of(bench: Workbench, project_id: str) -> asyncio.Lock:
    return bench.lock(f"spare of {project_id}")
