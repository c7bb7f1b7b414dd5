"""Transcripts, and the index of their text."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    Table,
    Text,
    column,
    func,
    literal,
    select,
    table,
    tuple_,
)

from roost.model.records import Session
from roost.model.transcript import Part, Passage, closed, searchable_text, storable
from roost.store.columns import Json, link, required
from roost.store.rows import UNNUMBERED, Rows
from roost.store.tables import metadata
from roost.store.tables.sessions import sessions

# Their text is indexed in `passage_words`, a virtual table that only the migration can describe.
passages = Table(
    "passages",
    metadata,
    Column("number", Integer, primary_key=True),
    link("session_id", "sessions"),
    required("key"),
    required("revision", Integer),
    required("at", Float),
    required("kind"),
    required("is_open", Boolean),
    Column("harness", Text),
    required("part", Json(Part)),
    Index("passages_by_key", "session_id", "key", unique=True),
    Index("passages_by_revision", "session_id", "revision"),
    Index("passages_in_order", "session_id", "at"),
    Index("passages_by_kind", "session_id", "kind", "at"),
    Index("passages_still_open", "session_id", "is_open"),
    sqlite_autoincrement=True,
)


# Indexed by every three characters, so a search finds parts of identifiers, and words in Chinese.
_words = table("passage_words", column("rowid"), column("text"))
_INDEXED_LENGTH = 3
_IN_ORDER = passages.c.at, passages.c.number
_LAST_FIRST = passages.c.at.desc(), passages.c.number.desc()


class Passages(Rows[Passage]):
    table, record = passages, Passage

    def put(self, session: Session, key: str, part: Part) -> None:
        """A part keeps its place, and never opens again: so reading a record twice changes nothing."""
        stored = self.find(session_id=session.id, key=storable(key))
        part = storable(replace(part, at=stored.at) if stored else part)
        is_open = closed(part) != part
        if stored and (stored.part == part or (is_open and not stored.is_open)):
            return
        revision = self.revision(session.id) + 1
        if stored:
            self.change(stored, revision=revision, is_open=is_open, part=part)
        else:
            about = (session.id, storable(key), revision, part.at, part.kind, is_open, session.harness)
            stored = self.add(Passage(UNNUMBERED, *about, part))
        if not getattr(part, "streaming", False):
            self._connection.execute(_words.delete().where(_words.c.rowid == stored.number))
            text = searchable_text(part).replace("\0", " ")  # the index would stop there
            self._connection.execute(_words.insert().values(rowid=stored.number, text=text))

    def revision(self, session_id: str) -> int:
        query = select(func.max(passages.c.revision)).where(passages.c.session_id == session_id)
        return self._connection.execute(query).scalar() or 0

    def of(
        self,
        session_id: str,
        *,
        last: int | None = None,
        since: Passage | None = None,
        before: Passage | None = None,
        after: int = 0,
    ) -> list[Passage]:
        query = select(passages).filter_by(session_id=session_id)
        if after:
            query = query.where(passages.c.revision > after)
        if since:
            query = query.where(tuple_(*_IN_ORDER) >= tuple_(literal(since.at), literal(since.number)))
        if before:
            query = query.where(tuple_(*_IN_ORDER) < tuple_(literal(before.at), literal(before.number)))
        return self._all(query.order_by(*_LAST_FIRST).limit(last))[::-1]

    def changed_since(self, session_id: str, revision: int) -> list[Passage]:
        query = select(passages).filter_by(session_id=session_id).where(passages.c.revision > revision)
        return sorted(self._all(query), key=lambda passage: (passage.at, passage.number))

    def still_open(self, session_id: str) -> list[Passage]:
        return self._all(select(passages).filter_by(session_id=session_id, is_open=True))

    def last_of_kind(self, session_id: str, kind: str, count: int | None) -> list[Passage]:
        """The latest first."""
        query = select(passages).filter_by(session_id=session_id, kind=kind)
        return self._all(query.order_by(*_LAST_FIRST).limit(count))

    def from_users(
        self, text: str, project_ids: Collection[str], session_id: str | None, limit: int
    ) -> list[Passage]:
        """Their messages that hold the text. The latest first."""
        query = (
            select(passages)
            .join(sessions, sessions.c.id == passages.c.session_id)
            .where(passages.c.kind == "user", sessions.c.project_id.in_(project_ids), ~sessions.c.deleted)
        )
        if session_id:
            query = query.where(sessions.c.id == session_id)
        if text:
            query = query.where(func.json_extract(passages.c.part, "$.text").icontains(text, autoescape=True))
        return self._all(query.order_by(*_LAST_FIRST).limit(limit))

    def dollars_summed_up(self, session_id: str) -> float:
        query = select(func.total(func.json_extract(passages.c.part, "$.dollars")))
        query = query.where(passages.c.session_id == session_id, passages.c.kind == "summary")
        return float(self._connection.execute(query).scalar_one())

    def search(
        self, terms: Sequence[str], project_ids: Collection[str], session_id: str | None, limit: int
    ) -> list[Passage]:
        """Those that hold every term, in any case. The latest first."""
        query = (
            select(passages)
            .select_from(_words)
            .join(passages, passages.c.number == _words.c.rowid)
            .join(sessions, sessions.c.id == passages.c.session_id)
            .where(sessions.c.project_id.in_(project_ids), ~sessions.c.deleted)
        )
        if session_id:
            query = query.where(sessions.c.id == session_id)
        if indexed := ['"' + term.replace('"', '""') + '"' for term in terms if len(term) >= _INDEXED_LENGTH]:
            query = query.where(_words.c.text.match(" ".join(indexed)))
        for term in terms:
            if len(term) < _INDEXED_LENGTH:
                query = query.where(_words.c.text.icontains(term, autoescape=True))
        return self._all(query.order_by(_words.c.rowid.desc()).limit(limit))
