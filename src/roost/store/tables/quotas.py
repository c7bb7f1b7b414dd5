"""What is known of each Agent's quota."""

from sqlalchemy import Column, Float, ForeignKey, Table, Text, select

from roost.model.quotas import Limit, Quota, Window
from roost.store.columns import Json, required
from roost.store.rows import Rows
from roost.store.tables import metadata

quotas = Table(
    "quotas",
    metadata,
    Column("owner_id", Text, ForeignKey("users.id"), primary_key=True),
    Column("agent", Text, primary_key=True),
    required("harness"),
    required("seen_at", Float),
    required("windows", Json(tuple[Window, ...])),
    Column("limit", Json(Limit)),
)


class Quotas(Rows[Quota]):
    table, record = quotas, Quota

    def of(self, owner_id: str) -> list[Quota]:
        return self._all(select(quotas).filter_by(owner_id=owner_id).order_by(quotas.c.agent))

    def put(self, quota: Quota) -> None:
        self.remove(quota)
        self.add(quota)
