"""The folders that sessions were granted, and what changed in them."""

from collections.abc import Collection

from sqlalchemy import Column, Float, Integer, Table, Text, select

from roost.model.scope import Grant
from roost.model.writes import FileChange, Survey, Watch, Write
from roost.store.columns import Json, key_link, link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.sessions import sessions

surveys = Table(
    "surveys",
    metadata,
    Column("path", Text, primary_key=True),
    required("listing"),
    required("taken_at", Float),
)
watches = Table(
    "watches",
    metadata,
    key_link("session_id", "sessions"),
    Column("path", Text, primary_key=True),
    required("grant", Json(Grant)),
    required("since", Float),
)
writes = Table(
    "writes",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions", index=True),
    required("at", Float),
    required("grant", Json(Grant)),
    required("blame"),
    required("files", Json(tuple[FileChange, ...])),
    required("count", Integer),
    required("others", Json(tuple[int, ...])),
)


class Surveys(Rows[Survey]):
    table, record = surveys, Survey

    def all(self) -> list[Survey]:
        return self._all(select(surveys))


class Watches(Rows[Watch]):
    table, record = watches, Watch

    def all(self, **equal: str) -> list[Watch]:
        return self._all(select(watches).filter_by(**equal))


class Writes(Rows[Write]):
    table, record = writes, Write

    def of(self, session_id: str) -> list[Write]:
        """Newest first."""
        return self._all(select(writes).filter_by(session_id=session_id).order_by(writes.c.number.desc()))

    def forbidden(self, project_ids: Collection[str]) -> list[Write]:
        """Of the sessions that are not put away. Newest first."""
        query = select(writes).filter_by(blame="forbidden").join(sessions)
        at_hand = sessions.c.project_id.in_(project_ids), ~sessions.c.archived, ~sessions.c.deleted
        return self._all(query.where(*at_hand).order_by(writes.c.number.desc()))
