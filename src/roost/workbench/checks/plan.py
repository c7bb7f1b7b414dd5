"""Deciding what a tree is to be judged by. Storing the trial is what sets it going."""

import asyncio
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from roost.git import diffs
from roost.model.errors import Refusal
from roost.model.project_file import Check, ProjectFile
from roost.model.records import Session, User, Worktree
from roost.model.tasks import Task
from roost.model.trials import SETUP, Purpose, Result, Trial, Verdict
from roost.model.weakening import warnings_about
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import keeper_of
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import fork_point_now
from roost.workbench.checkpoints.take import latest_files
from roost.workbench.events import Doer, announce
from roost.workbench.repos.changes import changed_members
from roost.workbench.trust.in_force import in_force
from roost.workbench.worktrees.workspace import open_workspace


async def plan_trial(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    purpose: Purpose,
    since: str,
    commit: str,
    tree: str,
    tasks: Iterable[Task] | None = None,
) -> Trial:
    """`tasks` are those whose Done-when commands count; by default, all that were worked on here."""
    found = in_force(bench, bench.read.projects.get(id=worktree.project_id))
    checkout = bench.read.checkouts.of(worktree.id)[0]
    git_dir, file = checkout.git_dir, found.file
    files = await asyncio.to_thread(diffs.changed_files, git_dir, since, tree)
    whole = files
    if checkout.chain and purpose != "merge" and (on := checkout.chain.foundation_at(since)).layers:
        whole = [*files, *await asyncio.to_thread(diffs.changed_files, git_dir, on.root, tree)]
    paths = {path for each in whole for path in (each.path, each.old_path) if path}
    untouched = "the change touches none of its paths"
    results = [Result(c) if c.applies_to(paths) else Result(c, "not_run", why=untouched) for c in file.checks]
    results += (
        each for task in (_tasks_in(bench, worktree.id) if tasks is None else tasks) for each in _proofs(task)
    )

    def warnings() -> list[str]:
        patch = diffs.patch(git_dir, since, tree).decode(errors="replace")
        return warnings_about(files, patch, [each.check for each in results])

    verdict: Verdict = "none"
    reason = found.reason or "The change touches none of the checks' paths."
    if found.fault:
        verdict, results = "failed", []
    elif any(each.state == "waiting" for each in results):
        verdict = "running"
    warned = tuple(await asyncio.to_thread(warnings))
    if verdict == "running" and file.setup.run:
        results.insert(0, Result(Check(SETUP, file.setup.run, file.setup.timeout)))
    return Trial(
        number=UNNUMBERED,
        project_id=worktree.project_id,
        worktree_id=worktree.id,
        owner_id=actor.id,
        purpose=purpose,
        commit=commit,
        tree=tree,
        verdict=verdict,
        results=tuple(results),
        created_at=bench.now(),
        reason=None if verdict == "running" else reason,
        warnings=warned,
    )


async def plan_for_hand_back(bench: Workbench, session: Session, task: Task | None) -> list[Trial]:
    """One for its worktree, and one for each member with a change, where there is a tree to judge."""
    if session.course.reviews:
        return []
    trials = [await _plan_in(bench, session, bench.read.worktrees.get(id=session.worktree_id), task)]
    trials += [
        await _plan_in(bench, session, each, None)
        for each in await changed_members(bench, session.worktree_id)
    ]
    now = bench.now()  # by which they are known to belong together
    return [replace(trial, session_id=session.id, created_at=now) for trial in trials if trial]


async def _plan_in(bench: Workbench, session: Session, worktree: Worktree, task: Task | None) -> Trial | None:
    owner = bench.read.users.get(id=session.owner_id)
    if not bench.read.checkouts.of(worktree.id):
        return None
    try:
        async with open_workspace(bench, worktree.id) as workspace:
            checkout = workspace.only_checkout()
            now = (await latest_files(bench, workspace)).snapshots[checkout.id]
        since, tasks = await fork_point_now(checkout, now), [task] if task else []
        return await plan_trial(bench, owner, worktree, "hand_back", since, now.commit, now.tree, tasks)
    except Refusal as refusal:  # the report must get through, but not pass for checked
        project = bench.read.projects.get(id=worktree.project_id)
        if not in_force(bench, project).file.checks and not (task and task.details.proofs):
            return None
        about = (UNNUMBERED, project.id, worktree.id, owner.id)
        return Trial(
            *about, "hand_back", "", "", "failed", (), bench.now(), f"roost can't run them. {refusal}"
        )


def is_in_force(bench: Workbench, trial: Trial, file: ProjectFile) -> bool:
    """Whether its commands are those that would be run now."""
    if trial.purpose == "hand_back":
        session = bench.read.sessions.find(id=trial.session_id)
        tasks = [bench.read.tasks.get(id=session.task_id)] if session and session.task_id else []
        tasks = tasks if session and session.worktree_id == trial.worktree_id else []
    else:
        tasks = _tasks_in(bench, trial.worktree_id)
    proofs = {proof.run for task in tasks for proof in task.details.proofs}
    return (
        trial.project_checks == set(file.checks)
        and proofs == {each.check.run for each in trial.results if each.item}
        and (trial.verdict == "none" or trial.setup == (file.setup.run or None))
    )


def verdict_until_settled(trials: Sequence[Trial]) -> Verdict | None:
    if not trials:
        return None
    return "none" if all(trial.verdict == "none" for trial in trials) else "running"


def begin_trial(
    bench: Workbench, db: Queries, doer: Doer, trial: Trial, environment: Mapping[str, str] | None = None
) -> Trial:
    trial = db.trials.add(replace(trial, is_settled=trial.verdict == "none"))
    if trial.verdict != "none":
        announce_trial(bench, db, doer, "checks.started", trial, tree=trial.tree)
        if environment:
            bench.trial_environments[trial.number] = environment
    return trial


def announce_trial(bench: Workbench, db: Queries, doer: Doer, what: str, trial: Trial, **told: str) -> None:
    worktree = db.worktrees.get(id=trial.worktree_id)
    told |= {"member": worktree.id} if worktree.parent_id else {}
    announce(
        db,
        bench.now(),
        doer,
        what,
        db.sessions.find(id=trial.session_id) or worktree,
        trial=trial.number,
        **told,
    )


def _tasks_in(bench: Workbench, worktree_id: str) -> list[Task]:
    """None for a member: a task's commands are written for the top of its worktree."""
    sessions = (each for each in bench.read.sessions.of(worktree_id) if each.worktree_id == worktree_id)
    keys = dict.fromkeys(each.task_id for each in sessions if each.task_id)
    tasks = (bench.read.tasks.get(id=key) for key in keys)
    begun = (task for task in tasks if task.status in ("in_progress", "in_review", "done"))
    return [task for task in begun if not _is_open_to_others(bench, task, worktree_id)]


def _is_open_to_others(bench: Workbench, task: Task, worktree_id: str) -> bool:
    """Once it is given back, a colleague can write its commands, which must not run beside this login."""
    if not bench.read.projects.get(id=task.project_id).shared_with:
        return False
    keeper = keeper_of(bench, task)
    return not keeper or keeper.owner_id != bench.read.worktrees.get(id=worktree_id).owner_id


def _proofs(task: Task) -> list[Result]:
    numbers = {text: number for number, text in enumerate(task.details.done_when, 1)}
    return [
        Result(Check(f"{task.key} item {numbers.get(proof.item, '(reworded)')}", proof.run), item=proof.item)
        for proof in task.details.proofs
    ]
