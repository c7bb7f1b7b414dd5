"""Taking back what was made for a launch that came to nothing."""

from roost.model.errors import Refusal
from roost.model.happenings import Closed
from roost.model.records import Session, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import unwatch
from roost.workbench.events import announce
from roost.workbench.happenings import happen
from roost.workbench.incarnations.copies import remove_record
from roost.workbench.loose_ends import tie_up_later
from roost.workbench.repos.members import members_of
from roost.workbench.worktrees.create import take_back_worktree
from roost.workbench.worktrees.workspace import open_workspace


async def forget_unstarted(bench: Workbench, session: Session) -> None:
    """Take back a session whose first process never ran."""

    async def forget_later() -> None:
        if bench.read.sessions.find(id=session.id, process_id=None):  # with one, it reads `failed`
            await _forget(bench, session)

    try:
        await _forget(bench, session)
    except Refusal as refusal:
        tie_up_later(bench, "forget a session that never started", refusal, forget_later, session.worktree_id)


async def _forget(bench: Workbench, session: Session) -> None:
    for process in bench.read.processes.of(session.id):
        await remove_record(bench, process)
    async with bench.store.write() as db:
        happen(db, bench.now(), "roost", session.id, Closed())  # gives its task back
        db.sessions.remove(session)
        announce(db, bench.now(), "roost", "session.deleted", session)


async def discard_if_unused(bench: Workbench, worktree: Worktree) -> None:
    async with bench.lock(worktree.project_id), open_workspace(bench, worktree.id) as workspace:
        joined = bench.read.sessions.find(worktree_id=worktree.id)
        if not joined and not bench.read.processes.live(worktree_id=worktree.id):
            for member in members_of(bench.read, worktree.id):
                async with open_workspace(bench, member.id) as inside:
                    await unwatch(inside)
                    await take_back_worktree(bench, member)
            await unwatch(workspace)
            await take_back_worktree(bench, workspace.worktree)
