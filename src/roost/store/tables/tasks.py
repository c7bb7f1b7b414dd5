"""Tasks and their reports."""

from collections.abc import Collection

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, func, select
from sqlalchemy.dialects.sqlite import insert

from roost.model.changes import FileChange
from roost.model.reports import Claim, Feedback, Image, Report
from roost.model.tasks import Details, Task, TaskStatus
from roost.store.columns import Json, identifier, key_link, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

tasks = Table(
    "tasks",
    metadata,
    identifier(),
    Column("key", Text, nullable=False, unique=True),
    link("project_id", "projects", index=True),
    owner(),
    required("serial", Integer),
    required("details", Json(Details)),
    required("status"),
    required("created_by"),
    required("created_at", Float),
    required("updated_at", Float),
    Column("outcome", Text),
    Column("checks", Text),
    required("autopilot", Boolean),
)

dependencies = Table(
    "dependencies", metadata, key_link("task_id", "tasks"), key_link("after_id", "tasks", index=True)
)

reports = Table(
    "reports",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions", index=True),
    link("task_id", "tasks", optional=True, index=True),
    required("claim", Json(Claim)),
    Column("files", Json(tuple[FileChange, ...])),
    Column("checkpoint", Integer),
    required("created_at", Float),
    required("feedback", Json(tuple[Feedback, ...])),
    sqlite_autoincrement=True,
)

images = Table(
    "images",
    metadata,
    identifier(),
    link("session_id", "sessions", index=True),
    required("media_type"),
    required("caption"),
    required("created_at", Float),
    Column("report_number", Integer),
)


class Tasks(Rows[Task]):
    table, record = tasks, Task

    def within(self, project_ids: Collection[str]) -> list[Task]:
        query = select(tasks).where(tasks.c.project_id.in_(project_ids))
        return self._all(query.order_by(tasks.c.project_id, tasks.c.serial))

    def unsettled(self, project_id: str) -> list[Task]:
        query = select(tasks).filter_by(project_id=project_id)
        return self._all(query.where(tasks.c.status.not_in(("done", "canceled"))).order_by(tasks.c.serial))

    def marked(self, project_id: str, *statuses: TaskStatus) -> list[Task]:
        query = select(tasks).filter_by(project_id=project_id, autopilot=True)
        return self._all(query.where(tasks.c.status.in_(statuses)))

    def last_serial(self, project_id: str) -> int:
        query = select(func.max(tasks.c.serial)).where(tasks.c.project_id == project_id)
        return self._connection.execute(query).scalar() or 0

    def predecessors(self, task_id: str) -> list[Task]:
        query = select(tasks).join(dependencies, dependencies.c.after_id == tasks.c.id)
        return self._all(query.where(dependencies.c.task_id == task_id).order_by(tasks.c.serial))

    def dependants(self, task_id: str) -> list[Task]:
        query = select(tasks).join(dependencies, dependencies.c.task_id == tasks.c.id)
        return self._all(query.where(dependencies.c.after_id == task_id).order_by(tasks.c.serial))

    def waits_for(self, task_id: str) -> list[Task]:
        return [earlier for earlier in self.predecessors(task_id) if not earlier.frees_dependants]

    def graph(self, project_id: str) -> dict[str, list[str]]:
        """The ids of each task's predecessors."""
        query = select(dependencies).join(tasks, dependencies.c.task_id == tasks.c.id)
        graph: dict[str, list[str]] = {}
        for task_id, after_id in self._connection.execute(query.where(tasks.c.project_id == project_id)):
            graph.setdefault(task_id, []).append(after_id)
        return graph

    def connect(self, task_id: str, after_id: str) -> None:
        self._connection.execute(
            insert(dependencies).values(task_id=task_id, after_id=after_id).on_conflict_do_nothing()
        )

    def disconnect(self, task_id: str, after_id: str) -> None:
        self._connection.execute(dependencies.delete().filter_by(task_id=task_id, after_id=after_id))


class Reports(Rows[Report]):
    table, record = reports, Report

    def of(self, **equal: str) -> list[Report]:
        """Newest first."""
        return self._all(select(reports).filter_by(**equal).order_by(reports.c.number.desc()))

    def latest(self, **equal: str) -> Report | None:
        return self._first_matching(equal, order="number DESC")

    def latest_of_each(self, session_ids: Collection[str]) -> dict[str, Report]:
        """By session id."""
        last = select(func.max(reports.c.number)).where(reports.c.session_id.in_(session_ids))
        query = select(reports).where(reports.c.number.in_(last.group_by(reports.c.session_id)))
        return {report.session_id: report for report in self._all(query)}


class Images(Rows[Image]):
    table, record = images, Image

    def of(self, session_id: str, **equal: int | None) -> list[Image]:
        return self._all(
            select(images).filter_by(session_id=session_id, **equal).order_by(images.c.created_at)
        )
