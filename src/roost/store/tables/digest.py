"""Each user's visits to the digest, and what it asks about a span of time."""

from dataclasses import asdict

from sqlalchemy import Float, Table, select

from roost.model.records import Event
from roost.model.visits import Visit
from roost.store.columns import key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.events import TELLS_OF_WORK, events

visits = Table(
    "visits",
    metadata,
    key_link("owner_id", "users"),
    key_link("project_id", "projects"),
    required("since", Float),
    required("looked_at", Float),
)


class Visits(Rows[Visit]):
    table, record = visits, Visit

    def put(self, visit: Visit) -> None:
        self._connection.execute(visits.insert().prefix_with("OR REPLACE"), asdict(visit))


class LandingEvents(Rows[Event]):
    table, record = events, Event

    def since(self, project_id: str, moment: float) -> list[Event]:
        """The steps of landings, and merges of pull requests, oldest first."""
        query = select(events).where(
            TELLS_OF_WORK,
            events.c.type.in_(("landing.changed", "pull_request.merged")),
            events.c.project_id == project_id,
            events.c.at >= moment,
        )
        return self._all(query.order_by(events.c.number))
