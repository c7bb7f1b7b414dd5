"""Keeping the forecast current."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from roost.git import tips
from roost.git.forecasting import Forecaster, Work
from roost.model.errors import Refusal
from roost.model.records import Project, User, Worktree
from roost.model.settings import CONFLICT_MEMORY, FORECAST_PAUSE, FORECAST_POLL
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.automatic import watched_among
from roost.workbench.checkpoints.take import latest_files
from roost.workbench.compare.standing import Alternatives
from roost.workbench.conflicts.standing import Standing, forecast_of, publish, standing_in
from roost.workbench.events import wait_at_most
from roost.workbench.projects.find import project_ids
from roost.workbench.worktrees.workspace import open_workspace

_UNSETTLING = (
    *("checkpoint.taken", "worktree.removed", "worktree.returned"),
    *("session.archived", "project.moved"),
)
_PAGE = 500
_SNAPSHOTS_AT_ONCE = 4


async def list_conflicts(
    bench: Workbench, actor: User, project: str | None, worktree: Worktree | None, *, fresh: bool
) -> list[Standing]:
    """With `fresh`, of the files and branches as they are at this moment."""
    if worktree:
        authorize_in(bench, actor, "see", worktree.project_id)
    found = []
    for project_id in [worktree.project_id] if worktree else project_ids(bench, actor, project):
        if fresh:
            await _checkpoint_all(bench, project_id)
            await refresh(bench, bench.read.projects.get(id=project_id))
        found += standing_in(bench, project_id)
    return [each for each in found if not worktree or worktree.id in each.conflict.parties]


async def refresh(bench: Workbench, project: Project) -> None:
    """From the latest checkpoints."""
    async with bench.lock(f"forecast-{project.id}"):
        if project.id not in bench.forecasters:
            bench.forecasters[project.id] = Forecaster(bench.home.path("forecasts", project.id))
        alternatives = Alternatives(bench.read, project.id)
        works = [each for each in _works(bench, project) if each.worktree_id not in alternatives.passed_over]
        found = await asyncio.to_thread(bench.forecasters[project.id].forecast, works)
        old, memory = forecast_of(bench, project.id), bench.settings.usable()[CONFLICT_MEMORY]
        # A comparison that fails is no sign that a conflict has gone.
        conflicts = {
            key: was for key, was in old.conflicts.items() if not found.unknown.keys().isdisjoint(key)
        }
        conflicts |= {e.parties: e for e in found.conflicts if not alternatives.exclude_each_other(e.parties)}
        new = old.followed_by(conflicts.values(), found.unknown, bench.now(), memory)
        await publish(bench, project, replace(new, taken_in=frozenset(found.taken_in)))


async def keep_forecasting(bench: Workbench) -> None:
    """Checkpoints are events. A branch that the user moves is none, so the refs' times are polled."""
    seen = bench.read.events.last_number()
    due = {project.id for project in bench.read.projects.all()}
    git_dirs: dict[str, set[str]] = {}  # by project id
    stamps: dict[str, object] = {}
    while True:
        committed = bench.store.next_commit()
        while events := bench.read.events.after(seen, limit=_PAGE):
            seen = events[-1].number
            due.update(event.project_id for event in events if event.type in _UNSETTLING)
        git_dirs |= {project_id: bench.read.checkouts.git_dirs_in_use(project_id) for project_id in due}
        before, stamps = stamps, await asyncio.to_thread(_stamps, git_dirs)
        due.update(key for key, stamp in stamps.items() if stamp != before.get(key))
        for project_id in sorted(due):
            try:
                await refresh(bench, bench.read.projects.get(id=project_id))
                due.remove(project_id)
            except Refusal as refusal:
                log.warning("Can't forecast conflicts: %s", refusal.message)
        await wait_at_most(committed, bench.settings.usable()[FORECAST_POLL] if stamps or due else None)
        if committed.is_set():  # one look serves a burst of commits, and a launch goes first
            await asyncio.sleep(bench.settings.usable()[FORECAST_PAUSE])


def _stamps(git_dirs: dict[str, set[str]]) -> dict[str, object]:
    return {key: [tips.stamp(each) for each in sorted(found)] for key, found in git_dirs.items() if found}


def _works(bench: Workbench, project: Project) -> Iterator[Work]:
    """The oldest first. It runs on the event loop, so it asks the database nothing for each."""
    worktrees = bench.read.worktrees.ready([project.id])
    first_checkouts = {each.worktree_id: each for each in reversed(bench.read.checkouts.in_use(project.id))}
    latest = {each.worktree_id: each for each in bench.read.checkpoints.latest_of_each(list(first_checkouts))}
    watched = watched_among(bench, project, worktrees)
    for worktree in reversed(worktrees):
        if checkpoint := latest.get(worktree.id):
            checkout = first_checkouts[worktree.id]
            unwatched = bench.place_kind(worktree.place).local and worktree.id not in watched
            snapshot = checkpoint.snapshots[checkout.id]
            start = checkpoint.fork_points.get(checkout.id)
            yield Work(
                worktree_id=worktree.id,
                git_dir=checkout.git_dir,
                snapshot=snapshot,
                base=checkout.base,
                started_at=checkout.started_at,
                may_be_behind=unwatched,
                layers=checkout.chain.foundation_at(start).layers if checkout.chain else (),
                own_start=start,
            )


async def _checkpoint_all(bench: Workbench, project_id: str) -> None:
    turns = asyncio.Semaphore(_SNAPSHOTS_AT_ONCE)

    async def checkpoint(worktree: Worktree) -> None:
        with suppress(Refusal):  # its last checkpoint stands in
            async with turns, open_workspace(bench, worktree.id) as workspace:
                await latest_files(bench, workspace)

    await asyncio.gather(*map(checkpoint, bench.read.worktrees.ready([project_id])))
