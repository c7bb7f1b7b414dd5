"""Comparisons. Their sessions name them too, in their courses."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Boolean, Column, Float, Table, Text, select

from roost.model.comparisons import Choice, Comparison, Contender
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

comparisons = Table(
    "comparisons",
    metadata,
    identifier(),
    link("project_id", "projects"),
    owner(),
    required("title"),
    link("task_id", "tasks", optional=True),
    required("contenders", Json(tuple[Contender, ...])),
    required("created_at", Float),
    required("is_launching", Boolean),
    Column("base", Text),
    Column("commit", Text),
    Column("choice", Json(Choice)),
)


class Comparisons(Rows[Comparison]):
    table, record = comparisons, Comparison

    def within(self, project_ids: Collection[str], **equal: Any) -> list[Comparison]:
        """Newest first."""
        query = select(comparisons).where(comparisons.c.project_id.in_(project_ids)).filter_by(**equal)
        return self._all(query.order_by(comparisons.c.created_at.desc()))
