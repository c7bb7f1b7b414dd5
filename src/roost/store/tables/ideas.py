"""Each user's quick requests and favorites."""

from sqlalchemy import Column, ForeignKey, Table, Text, func, select

from roost.model.ideas import Choices, Favorite, QuickRequest, QuickRequestList
from roost.store.columns import Json, identifier, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

quick_requests = Table(
    "quick_requests",
    metadata,
    Column("owner_id", Text, ForeignKey("users.id"), primary_key=True),
    required("entries", Json(tuple[QuickRequest, ...])),
)
favorites = Table(
    "favorites", metadata, identifier(), owner(), required("name"), required("choices", Json(Choices))
)


class QuickRequestLists(Rows[QuickRequestList]):
    table, record = quick_requests, QuickRequestList


class Favorites(Rows[Favorite]):
    table, record = favorites, Favorite

    def of(self, owner_id: str) -> list[Favorite]:
        query = select(favorites).filter_by(owner_id=owner_id)
        return self._all(query.order_by(func.lower(favorites.c.name)))
