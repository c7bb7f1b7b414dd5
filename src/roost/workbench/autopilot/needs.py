"""The inbox's items for tasks that could not be started."""

from collections.abc import Collection

from roost.model.inbox import Item
from roost.model.inbox_items import item_for_unstarted
from roost.model.tasks import Task
from roost.workbench.autopilot.attempts import is_current
from roost.workbench.autopilot.charge import is_on
from roost.workbench.bench import Workbench


def unstarted_items(bench: Workbench, projects: Collection[str]) -> list[Item]:
    """One for each person and cause, since a missing sign-in stops all their tasks alike."""
    groups: dict[tuple[str, str, str], list[tuple[Task, float]]] = {}
    for attempt in bench.read.attempts.failed(projects):
        task = bench.read.tasks.get(id=attempt.task_id)
        if is_on(bench, task.project_id) and is_current(bench, attempt, task):
            key = (task.project_id, task.owner_id, attempt.problem or "")
            groups.setdefault(key, []).append((task, attempt.at))
    return [
        item_for_unstarted([task for task, _ in group], problem, group[0][1])
        for (_, _, problem), group in groups.items()
    ]
