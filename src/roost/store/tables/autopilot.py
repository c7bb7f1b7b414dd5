"""How autopilot was turned on, and which tasks it has tried."""

from collections.abc import Collection

from sqlalchemy import Column, Float, Table, Text, select

from roost.model.autopilot import Attempt, Engagement
from roost.model.records import KeptEnvironment
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.tasks import tasks

engagements = Table(
    "engagements",
    metadata,
    key_link("project_id", "projects"),
    required("environment", Json(KeptEnvironment)),
)

attempts = Table(
    "attempts",
    metadata,
    key_link("task_id", "tasks"),
    required("at", Float),
    Column("problem", Text),
    Column("grounds", Text),
)


class Engagements(Rows[Engagement]):
    table, record = engagements, Engagement

    def put(self, engagement: Engagement) -> None:
        self.remove(engagement)
        self.add(engagement)


class Attempts(Rows[Attempt]):
    table, record = attempts, Attempt

    def put(self, attempt: Attempt) -> None:
        self.remove(attempt)
        self.add(attempt)

    def forget(self, task_id: str) -> None:
        self._connection.execute(attempts.delete().filter_by(task_id=task_id))

    def failed(self, project_ids: Collection[str]) -> list[Attempt]:
        """Of the tasks that still wait for autopilot, oldest first."""
        query = select(attempts).join(tasks).where(attempts.c.problem.is_not(None), tasks.c.autopilot)
        query = query.where(tasks.c.project_id.in_(project_ids), tasks.c.status.in_(("backlog", "todo")))
        return self._all(query.order_by(attempts.c.at))
