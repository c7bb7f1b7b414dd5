"""Approved copies of `roost.toml`, and the versions that wait for approval."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Column, Float, Select, Table, Text, select

from roost.model.trust import Sighting, TrustedCopy
from roost.store.columns import key_link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.worktrees import worktrees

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

    def watched(self, project_ids: Collection[str]) -> list[str]:
        return list(self._connection.execute(_with_worktrees(project_ids)).scalars())

    def with_questions(self, project_ids: Collection[str]) -> list[Sighting]:
        is_watched = sightings.c.project_id.in_(_with_worktrees(project_ids))
        return self._all(select(sightings).where(sightings.c.question.is_not(None), is_watched))


def _with_worktrees(project_ids: Collection[str]) -> Select[Any]:
    """In the other projects there is nothing to check, and so nothing to ask."""
    query = select(worktrees.c.project_id).filter_by(state="ready").distinct()
    return query.where(worktrees.c.project_id.in_(project_ids))
