"""The forecast as it stands, and the events that tell of its changes."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from roost.model.conflicts import Conflict, Forecast, Parties
from roost.model.inbox import Item
from roost.model.inbox_items import item_for_conflict
from roost.model.records import Project, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.events import announce


@dataclass(frozen=True)
class Standing:
    conflict: Conflict
    worktrees: list[Worktree]


def forecast_of(bench: Workbench, project_id: str) -> Forecast:
    return bench.forecasts.get(project_id) or Forecast()


def standing_in(bench: Workbench, project_id: str) -> list[Standing]:
    """A removed worktree's conflicts go at once, before the forecast has caught up."""
    conflicts = forecast_of(bench, project_id).conflicts.values()
    parties = bench.read.worktrees.with_ids({party for conflict in conflicts for party in conflict.parties})
    ready = {worktree.id: worktree for worktree in parties if worktree.state == "ready"}
    return [
        Standing(conflict, [ready[party] for party in conflict.parties])
        for conflict in conflicts
        if all(party in ready for party in conflict.parties)
    ]


def conflict_items(bench: Workbench, projects: Collection[str]) -> Iterator[Item]:
    for project_id in projects:
        for standing in standing_in(bench, project_id):
            yield item_for_conflict(standing.conflict, standing.worktrees)


async def publish(bench: Workbench, project: Project, new: Forecast) -> None:
    old = forecast_of(bench, project.id)
    changes = [("conflict.cleared", was) for key, was in old.conflicts.items() if key not in new.conflicts]
    changes += [
        ("conflict.changed" if key in old.conflicts else "conflict.found", conflict)
        for key, conflict in new.conflicts.items()
        if conflict != old.conflicts.get(key)
    ]
    doubts = [key for key in {*old.unknown, *new.unknown} if old.unknown.get(key) != new.unknown.get(key)]
    bench.forecasts[project.id] = new  # first, so that whoever the commit wakes finds it
    if not changes and not doubts:
        return
    try:
        async with bench.store.write() as db:
            for what, conflict in changes:
                announce(db, bench.now(), "roost", what, project, **_told(bench, conflict))
            for worktree in filter(None, (db.worktrees.find(id=key) for key in doubts)):
                announce(
                    db, bench.now(), "roost", "forecast.problem", worktree, cause=new.unknown.get(worktree.id)
                )
    except Exception:
        bench.forecasts[project.id] = old
        raise


def recall(bench: Workbench) -> None:
    """As the server starts, so that a conflict that it has told of stays the same one."""
    by_project: dict[str, dict[Parties, Conflict]] = {}
    for event in bench.read.conflict_events.standing():
        data = event.data
        parties, files = tuple(data["worktree_ids"]), tuple(data["files"])
        conflict = Conflict(parties, files, data["base"], data["since"], data["notifies"])
        by_project.setdefault(event.project_id, {})[parties] = conflict
    bench.forecasts.update({key: Forecast(conflicts) for key, conflicts in by_project.items()})


def _told(bench: Workbench, conflict: Conflict) -> dict[str, object]:
    worktrees = (bench.read.worktrees.find(id=party) for party in conflict.parties)
    return {
        "conflict": conflict.id,
        "worktrees": [worktree.name for worktree in worktrees if worktree],
        "worktree_ids": list(conflict.parties),
        "base": conflict.base,
        "files": list(conflict.files),
        "since": conflict.since,
        "notifies": conflict.notifies,
    }
