"""Devices, and the invitations that let them in."""

from sqlalchemy import Column, Float, Table, Text, select

from roost.model.devices import Device, Invitation, Subscription
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

devices = Table(
    "devices",
    metadata,
    identifier(),
    owner(),
    required("name"),
    required("kind"),
    Column("digest", Text, nullable=False, unique=True),
    required("created_at", Float),
    required("seen_at", Float),
    Column("subscription", Json(Subscription)),
)

invitations = Table(
    "invitations",
    metadata,
    identifier(),
    owner(),
    required("kind"),
    required("link_digest"),
    Column("code_digest", Text),
    required("expires_at", Float),
    link("made_by", "devices", optional=True),
    link("used_by", "devices", optional=True),
)


class Devices(Rows[Device]):
    table, record = devices, Device

    def seen_since(self, moment: float) -> list[Device]:
        return self._all(select(devices).where(devices.c.seen_at >= moment).order_by(devices.c.created_at))

    def forget_before(self, moment: float) -> None:
        self._connection.execute(devices.delete().where(devices.c.seen_at < moment))


class Invitations(Rows[Invitation]):
    table, record = invitations, Invitation

    def forget_before(self, moment: float) -> None:
        self._connection.execute(invitations.delete().where(invitations.c.expires_at < moment))
