"""Asking for a worktree's checks, and where they stand."""

from collections.abc import Iterable, Mapping

from roost.model.errors import NotFound
from roost.model.records import User, Worktree
from roost.model.trials import Standing, Trial, together
from roost.store.queries import Queries
from roost.workbench.access import authorize_steering, visible_projects
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_point_now
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.checks.plan import begin_trial, is_in_force, plan_trial
from roost.workbench.repos.members import prefix_of
from roost.workbench.trust.in_force import InForce, in_force
from roost.workbench.worktrees.workspace import open_workspace


async def check(
    bench: Workbench, actor: User, worktree: Worktree, environment: Mapping[str, str] | None
) -> Trial:
    """On the files as they are now. It returns at once."""
    project = authorize_steering(bench, actor, worktree)
    if fault := in_force(bench, project).fault:
        raise fault
    async with open_workspace(bench, worktree.id) as workspace:
        checkout = workspace.only_checkout()
        await workspace.require_folder()
        now = (await take_checkpoint(bench, workspace, "change")).snapshots[checkout.id]
    trial = await plan_trial(
        bench, actor, worktree, "asked", await fork_point_now(checkout, now), now.commit, now.tree
    )
    async with bench.store.write() as db:
        return begin_trial(bench, db, actor, trial, environment)


def find_trial(bench: Workbench, actor: User, number: int) -> Trial:
    trial = bench.read.trials.find(number=number)
    if not trial or trial.project_id not in visible_projects(bench, actor):
        raise NotFound(f"No run of the checks has the number {number}.", hint="Run `roost check WT`.")
    return trial


def standing_of(bench: Workbench, worktree_id: str, found: InForce) -> tuple[Standing, Trial | None]:
    """By its latest checkpoint. A change of the tree or of a command makes a result stale."""
    latest = bench.read.trials.latest_of_its_own(worktree_id)
    if latest and not latest.is_settled:
        return "running", latest
    for trial in bench.read.trials.of(worktree_id=worktree_id, tree=tree_of(bench, worktree_id)):
        if is_in_force(bench, trial, found.file) and (trial.verdict != "none" or trial.results):
            return trial.verdict, trial
    if latest and (found.file.checks or any(each.item for each in latest.results)):
        return "stale", latest
    return "none", None


def as_one(db: Queries, trials: Iterable[Trial]) -> Trial:
    return together([(prefix_of(db, db.worktrees.get(id=each.worktree_id)), each) for each in trials])


def tree_of(bench: Workbench, worktree_id: str) -> str | None:
    checkpoint = bench.read.checkpoints.latest(worktree_id)
    return next(iter(checkpoint.snapshots.values())).tree if checkpoint else None
