"""Each user's git sources of presets, and the order and the switches of their presets."""

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    Integer,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    literal_column,
    select,
)

from roost.model.presets.records import Placing, PresetSource
from roost.store.columns import identifier, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

sources = Table(
    "preset_sources",
    metadata,
    identifier(),
    owner(),
    required("name"),
    required("url"),
    Column("ssh_key", Text),
    required("refreshed_at", Float),
    UniqueConstraint("owner_id", "name"),
)

placings = Table(
    "preset_placings",
    metadata,
    owner(),
    required("preset"),
    required("position", Integer),
    required("enabled", Boolean),
    PrimaryKeyConstraint("owner_id", "preset"),
)


class PresetSources(Rows[PresetSource]):
    table, record = sources, PresetSource

    def of(self, owner_id: str) -> list[PresetSource]:
        """The oldest first, since it wins a name."""
        return self._all(select(sources).filter_by(owner_id=owner_id).order_by(literal_column("rowid")))


class Placings(Rows[Placing]):
    table, record = placings, Placing

    def of(self, owner_id: str) -> list[Placing]:
        return self._all(select(placings).filter_by(owner_id=owner_id).order_by(placings.c.position))
