"""What agents have used: tokens by response and costs by running total, so that a repeat counts once."""

from collections.abc import Collection, Iterable
from dataclasses import asdict
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Float,
    Index,
    Integer,
    Row,
    Table,
    Text,
    exists,
    func,
    select,
)
from sqlalchemy.dialects.sqlite import insert

from roost.model.records import Process, Session
from roost.model.usage import Cost, Response, Share, Usage
from roost.store.columns import identifier, key_link, link, required
from roost.store.rows import Connected
from roost.store.tables import metadata
from roost.store.tables.sessions import sessions

responses = Table(
    "responses",
    metadata,
    key_link("session_id", "sessions"),
    identifier(),
    required("at", Float),
    Column("model", Text),
    *(required(name, Integer) for name in ("input", "cached", "output")),
    Index("responses_by_time", "at"),
)

# Running totals, as the harnesses tell them.
costs = Table(
    "costs",
    metadata,
    key_link("process_id", "processes"),
    Column("series", Text, primary_key=True),
    link("session_id", "sessions", index=True),
    Column("model", Text),
    required("dollars", Float),
)

# Each rise of one of those, with its time.
charges = Table(
    "charges",
    metadata,
    link("session_id", "sessions", index=True),
    required("at", Float),
    Column("model", Text),
    required("dollars", Float),
    Index("charges_by_time", "at"),
)


_COUNTS = ("input", "cached", "output")
_TOKENS = responses.c.input + responses.c.cached + responses.c.output


class Usages(Connected):
    def keep_responses(self, session_id: str, found: Iterable[Response]) -> None:
        row = insert(responses)
        upsert = row.on_conflict_do_update(set_={name: row.excluded[name] for name in ("model", *_COUNTS)})
        self._connection.execute(upsert, [{"session_id": session_id, **asdict(each)} for each in found])

    def keep_costs(self, process: Process, found: Iterable[Cost], at: float) -> None:
        """What a total has risen by is charged `at` that time."""
        query = select(costs.c.series, costs.c.dollars).filter_by(process_id=process.id)
        known = {row.series: row.dollars for row in self._connection.execute(query)}
        for cost in found:
            if cost.series in known and cost.dollars <= known[cost.series]:
                continue
            rise, known[cost.series] = cost.dollars - known.get(cost.series, 0), cost.dollars
            row = insert(costs).values(process_id=process.id, session_id=process.session_id, **asdict(cost))
            self._connection.execute(row.on_conflict_do_update(set_={"dollars": cost.dollars}))
            self._connection.execute(
                insert(charges).values(session_id=process.session_id, at=at, model=cost.model, dollars=rise)
            )

    def between(self, session_id: str, after: float, until: float) -> tuple[int | None, int | None]:
        """How many responses there were, and their tokens."""
        query = select(func.count(), func.sum(_TOKENS)).where(responses.c.session_id == session_id)
        count, total = self._connection.execute(
            query.where(responses.c.at > after, responses.c.at <= until)
        ).one()
        return count or None, total

    def of(self, whose: Iterable[Session], now: float) -> dict[str, Usage]:
        by_id = {session.id: session for session in whose}
        sums = (func.sum(responses.c[name]) for name in _COUNTS)
        query = select(responses.c.session_id, func.group_concat(responses.c.model.distinct()), *sums)
        query = query.where(responses.c.session_id.in_(by_id)).group_by(responses.c.session_id)
        tokens = {key: rest for key, *rest in self._connection.execute(query)}
        query = select(costs.c.session_id, func.sum(costs.c.dollars)).where(costs.c.session_id.in_(by_id))
        dollars = {row[0]: row[1] for row in self._connection.execute(query.group_by(costs.c.session_id))}

        def usage(session: Session) -> Usage:
            models, read, cached, written = tokens.get(session.id, [None] * 4)
            names = tuple(sorted(filter(None, (models or session.reported_model or "").split(","))))
            return Usage(read, cached, written, dollars.get(session.id), session.working_seconds(now), names)

        return {key: usage(session) for key, session in by_id.items()}

    def tokens_since(self, project_ids: Collection[str], moment: float) -> int:
        query = select(func.total(_TOKENS)).where(*_spent_since(responses, project_ids, moment))
        return int(self._connection.execute(query).scalar_one())

    def shares(self, project_ids: Collection[str], since: float) -> list[Share]:
        """By session, model and local day, the latest day first."""

        def summed(table: Table, *names: str) -> Iterable[Row[Any]]:
            day = func.date(table.c.at, "unixepoch", "localtime").label("day")
            keys = (table.c.session_id, table.c.model, day)
            sums = (func.sum(table.c[name]).label(name) for name in names)
            query = select(*keys, sessions.c.task_id, sessions.c.project_id, *sums)
            query = query.where(*_spent_since(table, project_ids, since))
            return self._connection.execute(query.group_by(*keys))

        def share(row: Row[Any], **figures: Any) -> Share:
            usage = Usage(**figures, models=(row.model,) if row.model else ())
            return Share(row.session_id, row.task_id, row.project_id, usage, row.day)

        found = [
            *(
                share(row, input=row.input, cached=row.cached, output=row.output)
                for row in summed(responses, *_COUNTS)
            ),
            *(share(row, dollars=row.dollars) for row in summed(charges, "dollars")),
        ]
        return sorted((each for each in found if each.day), key=lambda each: each.day or "", reverse=True)

    def count_silent(self, project_ids: Collection[str], since: float) -> int:
        """Agents' sessions that began since then, and have reported neither tokens nor a cost."""
        query = select(func.count()).where(
            *_visible(project_ids),
            sessions.c.created_at >= since,
            sessions.c.harness.is_not(None) | sessions.c.outside,
            *(~exists().where(table.c.session_id == sessions.c.id) for table in (responses, costs)),
        )
        return self._connection.execute(query).scalar_one()


def _spent_since(table: Table, project_ids: Collection[str], moment: float) -> list[ColumnElement[bool]]:
    return [table.c.at >= moment, table.c.session_id == sessions.c.id, *_visible(project_ids)]


def _visible(project_ids: Collection[str]) -> list[ColumnElement[bool]]:
    return [sessions.c.project_id.in_(project_ids), ~sessions.c.deleted]
