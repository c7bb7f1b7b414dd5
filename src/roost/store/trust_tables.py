"""Approved copies of `roost.toml`, and the versions that wait for approval."""

from sqlalchemy import Column, Float, Table, Text, select

from roost.model.trust import Sighting, TrustedCopy
from roost.store.columns import key_link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

trusted_copies = Table(
    "trusted_copies",
    metadata,
    key_link("project_id", "projects"),
    owner(),
    required("text"),
    required("source"),
    required("trusted_at", Float),
)

sightings = Table(
    "sightings",
    metadata,
    key_link("project_id", "projects"),
    required("digest"),
    Column("question", Text),
    required("seen_at", Float),
)


class TrustedCopies(Rows[TrustedCopy]):
    table, record = trusted_copies, TrustedCopy


class Sightings(Rows[Sighting]):
    table, record = sightings, Sighting

    def with_questions(self) -> list[Sighting]:
        return self._all(select(sightings).where(sightings.c.question.is_not(None)))
