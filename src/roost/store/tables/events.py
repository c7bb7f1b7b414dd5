"""The stream of events."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Column, Float, Index, Integer, Table, Text, func, literal_column, select, text

from roost.model.records import Event
from roost.store.columns import Json, required
from roost.store.rows import Rows
from roost.store.tables import metadata

# No foreign keys: an event outlives what it tells of.
# SQLite uses its index only for these very words.
OF_A_CONFLICT = text("type IN ('conflict.found', 'conflict.changed', 'conflict.cleared')")

events = Table(
    "events",
    metadata,
    Column("number", Integer, primary_key=True),
    required("at", Float),
    required("type"),
    required("actor"),
    required("project_id"),
    Column("worktree_id", Text),
    Column("session_id", Text, index=True),
    required("data", Json(Mapping[str, Any])),
    Index("events_of_conflicts", "type", sqlite_where=OF_A_CONFLICT),
    sqlite_autoincrement=True,
)


_TYPES_OF_WORK = (
    *("checks.finished", "landing.changed", "pull_request.opened", "pull_request.merged"),
    *("session.stage", "session.sent_back", "proposal.stage"),
)
# Spelled out, not bound, so that SQLite recognises the condition of its index.
TELLS_OF_WORK = events.c.type.in_([literal_column(f"'{each}'") for each in _TYPES_OF_WORK])

Index("events_of_work", events.c.number, sqlite_where=TELLS_OF_WORK)


class Events(Rows[Event]):
    table, record = events, Event

    def after(self, number: int, *, limit: int, session_id: str | None = None) -> list[Event]:
        query = select(events).where(events.c.number > number)
        if session_id:
            query = query.filter_by(session_id=session_id)
        return self._all(query.order_by(events.c.number).limit(limit))

    def of_task(self, key: str, session_ids: Collection[str], *, limit: int) -> list[Event]:
        its_own = events.c.type.startswith("task.") & (func.json_extract(events.c.data, "$.task") == key)
        query = select(events).where(its_own | events.c.session_id.in_(session_ids))
        return self._all(query.order_by(events.c.number.desc()).limit(limit))[::-1]

    def last_number(self) -> int:
        return self._connection.execute(select(func.max(events.c.number))).scalar() or 0

    def forget(self, session_id: str) -> None:
        """Those that the trophies count stay, without anyone's words."""
        self._connection.execute(events.delete().filter_by(session_id=session_id).where(~TELLS_OF_WORK))
        wordless = func.json_remove(events.c.data, "$.text", "$.problem")
        self._connection.execute(events.update().filter_by(session_id=session_id).values(data=wordless))
