"""The log of what can be undone."""

from sqlalchemy import Column, Float, Integer, Table, Text, select

from roost.model.records import Operation
from roost.store.columns import Json, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

operations = Table(
    "operations",
    metadata,
    Column("number", Integer, primary_key=True),
    owner(),
    link("project_id", "projects"),
    link("worktree_id", "worktrees"),
    required("kind"),
    required("summary"),
    required("state"),
    required("created_at", Float),
    Column("session_id", Text),
    Column("before", Integer),
    Column("target", Integer),
    Column("after", Integer),
    Column("landing", Integer),
    Column("batch", Text),
    required("archived", Json(tuple[str, ...])),
    required("members", Json(tuple[str, ...])),
    sqlite_autoincrement=True,
)


class Operations(Rows[Operation]):
    table, record = operations, Operation

    def in_state(self, *states: str) -> list[Operation]:
        """Newest first."""
        query = select(operations).where(operations.c.state.in_(states))
        return self._all(query.order_by(operations.c.number.desc()))

    def latest(self, **equal: str) -> Operation | None:
        return self._first(select(operations).filter_by(**equal).order_by(operations.c.number.desc()))
