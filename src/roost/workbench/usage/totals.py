"""Usage added up by session, task or project."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.model.records import Session, User
from roost.model.tasks import Task
from roost.model.usage import Usage, total
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import project_ids

Grouping: TypeAlias = Literal["session", "task", "project"]


@dataclass(frozen=True)
class Total:
    name: str  # a session's id, a task's key or a project's name
    title: str
    project_id: str
    sessions: int
    usage: Usage


def usage_of_task(bench: Workbench, task: Task) -> Usage:
    return total(bench.read.usage.of(bench.read.sessions.of_task(task.id), bench.now()).values())


def totals(bench: Workbench, actor: User, by: Grouping, project: str | None) -> list[Total]:
    """Of agents' sessions, newest first."""
    read = bench.read
    sessions = [s for s in read.sessions.all(project_ids(bench, actor, project)) if s.harness or s.outside]
    usages = read.usage.of(sessions, bench.now())
    groups: dict[str, list[Session]] = {}
    for session in sessions:
        if key := {"session": session.id, "task": session.task_id, "project": session.project_id}[by]:
            groups.setdefault(key, []).append(session)

    def name_and_title(key: str) -> tuple[str, str]:
        if by == "task":
            task = read.tasks.get(id=key)
            return task.key, task.details.title
        return (read.projects.get(id=key).name, "") if by == "project" else (key, groups[key][0].title)

    return [
        Total(*name_and_title(key), group[0].project_id, len(group), total(usages[s.id] for s in group))
        for key, group in groups.items()
    ]
