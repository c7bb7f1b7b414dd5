"""The forecast has no table: it is worked out from checkpoints, and its events say what was last told."""

from sqlalchemy import func, select

from roost.model.records import Event
from roost.store.rows import Rows
from roost.store.tables.events import OF_A_CONFLICT, events


class ConflictEvents(Rows[Event]):
    table, record = events, Event

    def standing(self) -> list[Event]:
        """The latest of each conflict that has not been cleared."""
        latest = (
            select(func.max(events.c.number))
            .where(OF_A_CONFLICT)
            .group_by(func.json_extract(events.c.data, "$.conflict"))
        )
        query = select(events).where(events.c.number.in_(latest), events.c.type != "conflict.cleared")
        return self._all(query.order_by(events.c.number))
