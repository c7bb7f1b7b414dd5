"""Tokens by response and costs by running total, so that whatever is seen twice counts once."""

from collections.abc import Iterable
from dataclasses import asdict

from sqlalchemy import Connection, func, select
from sqlalchemy.dialects.sqlite import insert

from roost.model.records import Process, Session
from roost.model.usage import Cost, Response, Usage
from roost.store.tables import costs, responses

_COUNTS = ("input", "cached", "output")


class Usages:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def keep_responses(self, session_id: str, found: Iterable[Response]) -> None:
        row = insert(responses)
        upsert = row.on_conflict_do_update(set_={name: row.excluded[name] for name in ("model", *_COUNTS)})
        self._connection.execute(upsert, [{"session_id": session_id, **asdict(each)} for each in found])

    def keep_costs(self, process: Process, found: Iterable[Cost]) -> None:
        row = insert(costs)
        upsert = row.on_conflict_do_update(set_={"dollars": func.max(costs.c.dollars, row.excluded.dollars)})
        whose = {"process_id": process.id, "session_id": process.session_id}
        self._connection.execute(upsert, [whose | asdict(each) for each in found])

    def between(self, session_id: str, after: float, until: float) -> tuple[int | None, int | None]:
        """How many responses there were, and their tokens."""
        tokens = responses.c.input + responses.c.cached + responses.c.output
        query = select(func.count(), func.sum(tokens)).where(responses.c.session_id == session_id)
        count, total = self._connection.execute(
            query.where(responses.c.at > after, responses.c.at <= until)
        ).one()
        return count or None, total

    def of(self, sessions: Iterable[Session], now: float) -> dict[str, Usage]:
        by_id = {session.id: session for session in sessions}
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
