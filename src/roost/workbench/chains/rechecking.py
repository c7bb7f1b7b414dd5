"""Running a worktree's checks again once it is on another foundation than the one that it was checked on."""

from dataclasses import replace

from roost.model.happenings import Judged
from roost.model.lifecycle import is_in_review
from roost.model.records import Session, Worktree
from roost.model.tasks import Task
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.checks.plan import begin_trial, plan_for_hand_back, verdict_until_settled
from roost.workbench.checks.standing import check, tree_of
from roost.workbench.happenings import happen


async def check_again_if_due(bench: Workbench, worktree: Worktree, task: Task) -> None:
    """Work that is still under way is checked when it is handed back."""
    if not _has_moved_since_its_checks(bench, worktree.id):
        return
    if session := _in_review(bench.read, worktree, task):
        await _as_its_hand_back(bench, worktree, task, session)
    elif task.status == "done":
        await check(bench, bench.read.users.get(id=worktree.owner_id), worktree, None)


def _has_moved_since_its_checks(bench: Workbench, worktree_id: str) -> bool:
    last = next((e for e in bench.read.trials.of(worktree_id=worktree_id) if e.purpose != "merge"), None)
    if not last or not last.tree or last.tree == tree_of(bench, worktree_id):
        return False
    then, now = (
        bench.read.checkpoints.latest_with(worktree_id, last.tree),
        bench.read.checkpoints.latest(worktree_id),
    )
    return bool(then and now and then.fork_points != now.fork_points)


def _in_review(db: Queries, worktree: Worktree, task: Task) -> Session | None:
    task, sessions = db.tasks.get(id=task.id), db.sessions.of_task(task.id)
    return next(
        (each for each in sessions if each.worktree_id == worktree.id and is_in_review(each, task)), None
    )


async def _as_its_hand_back(bench: Workbench, worktree: Worktree, task: Task, session: Session) -> None:
    """So its dependants wait for the verdict, and a failure goes back to its agent."""
    trials = await plan_for_hand_back(bench, session, task)
    async with bench.store.write() as db:
        still, verdict = _in_review(db, worktree, task), verdict_until_settled(trials)
        if (
            not verdict
            or not still
            or (still.id, still.course.hand_backs) != (session.id, session.course.hand_backs)
        ):
            return
        report = db.reports.latest(session_id=session.id) if session.course.has_report else None
        happen(db, bench.now(), "roost", session.id, Judged(verdict))
        for trial in trials:
            begin_trial(bench, db, "roost", replace(trial, report_number=report.number if report else None))
