"""The workspaces that don't last."""

from typing import Any

from sqlalchemy import Column, Float, Integer, Table, select

from roost.model.records import Process
from roost.model.workspaces import Incarnation
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.processes import processes
from roost.store.tables.worktrees import worktrees

incarnations = Table(
    "incarnations",
    metadata,
    key_link("worktree_id", "worktrees"),
    Column("number", Integer, primary_key=True),
    required("state"),
    required("since", Float),
    required("reason"),
    required("vacant", Json(tuple[str, ...])),
    required("conversation_folders", Json(tuple[str, ...])),
)


class Incarnations(Rows[Incarnation]):
    table, record = incarnations, Incarnation

    def last(self, worktree_id: str) -> Incarnation | None:
        """None where files last."""
        query = select(incarnations).filter_by(worktree_id=worktree_id)
        return self._first(query.order_by(incarnations.c.number.desc()))

    def again(self, incarnation: Incarnation) -> Incarnation | None:
        """As it is now."""
        return self.find(worktree_id=incarnation.worktree_id, number=incarnation.number)

    def existing(self, **equal: Any) -> list[Incarnation]:
        """Those of which their place may have something."""
        query = select(incarnations).filter_by(**equal)
        return self._all(query.where(incarnations.c.state.not_in(("due", "gone"))))

    def places(self) -> set[str]:
        return set(self._connection.scalars(select(worktrees.c.place).join(incarnations).distinct()))

    def processes_in(self, incarnation: Incarnation) -> list[Process]:
        """Those of its members too."""
        key = incarnation.worktree_id
        family = select(worktrees.c.id).where((worktrees.c.id == key) | (worktrees.c.parent_id == key))
        query = select(processes).filter_by(incarnation=incarnation.number)
        rows = self._connection.execute(query.where(processes.c.worktree_id.in_(family)))
        return [Process(**row) for row in rows.mappings()]
