"""Each user's vaults."""

from sqlalchemy import Column, Float, Table, Text, UniqueConstraint, select

from roost.model.vaults import Vault
from roost.store.columns import identifier, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

vaults = Table(
    "vaults",
    metadata,
    identifier(),
    owner(),
    required("name"),
    required("path"),
    required("description"),
    Column("url", Text),
    Column("ssh_key", Text),
    Column("refreshed_at", Float),
    Column("tried_at", Float),
    Column("refresh_failure", Text),
    Column("shared_with", Text),
    UniqueConstraint("owner_id", "name"),
)


class Vaults(Rows[Vault]):
    table, record = vaults, Vault

    def of(self, owner_id: str) -> list[Vault]:
        return self._all(select(vaults).filter_by(owner_id=owner_id).order_by(vaults.c.name))

    def shared_with(self, organization_id: str) -> list[Vault]:
        return self._all(select(vaults).filter_by(shared_with=organization_id).order_by(vaults.c.name))
