"""Each user's Agents."""

from collections.abc import Mapping

from sqlalchemy import Boolean, Column, Table, Text, select

from roost.model.options import Options
from roost.model.profiles import Profile
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

profiles = Table(
    "profiles",
    metadata,
    key_link("owner_id", "users"),
    Column("name", Text, primary_key=True),
    required("harness"),
    required("options", Json(Options)),
    required("variables", Json(Mapping[str, str])),
    required("avatar"),
    required("enabled", Boolean),
    required("is_default", Boolean),
)


class Profiles(Rows[Profile]):
    table, record = profiles, Profile

    def of(self, owner_id: str) -> list[Profile]:
        """The default first."""
        query = select(self.table).filter_by(owner_id=owner_id)
        return self._all(query.order_by(self.table.c.is_default.desc(), self.table.c.name))
