"""Each worktree's checkpoints."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Column, Float, Integer, Select, Table, Text, func, select

from roost.model.changes import Snapshot
from roost.model.records import Checkpoint, Session
from roost.store.columns import Json, key_link, required
from roost.store.rows import Rows
from roost.store.tables import metadata

checkpoints = Table(
    "checkpoints",
    metadata,
    key_link("worktree_id", "worktrees"),
    Column("number", Integer, primary_key=True),
    required("reason"),
    Column("session_id", Text),
    required("snapshots", Json(Mapping[str, Snapshot])),
    required("created_at", Float),
    required("fork_points", Json(Mapping[str, str])),
)


class Checkpoints(Rows[Checkpoint]):
    table, record = checkpoints, Checkpoint

    def of(self, worktree_id: str) -> list[Checkpoint]:
        """Newest first."""
        return self._all(self._of(worktree_id))

    def aside(self, worktree_id: str) -> list[Checkpoint]:
        """Newest first. No other question finds them."""
        query = select(checkpoints).filter_by(worktree_id=worktree_id).where(checkpoints.c.number < 0)
        return self._all(query.order_by(checkpoints.c.number))

    def latest(self, worktree_id: str) -> Checkpoint | None:
        return self._first_matching({"worktree_id": worktree_id}, only="number > 0", order="number DESC")

    def latest_of_each(self, worktree_ids: Collection[str]) -> list[Checkpoint]:
        keys = select(checkpoints.c.worktree_id, func.max(checkpoints.c.number).label("number"))
        keys = keys.where(checkpoints.c.worktree_id.in_(worktree_ids), checkpoints.c.number > 0)
        last = keys.group_by("worktree_id").subquery()
        is_last = (last.c.worktree_id == checkpoints.c.worktree_id) & (last.c.number == checkpoints.c.number)
        return self._all(select(checkpoints).join(last, is_last))

    def latest_with(self, worktree_id: str, tree: str) -> Checkpoint | None:
        return self._first(self._of(worktree_id).where(func.instr(checkpoints.c.snapshots, tree) > 0))

    def latest_before(self, worktree_id: str, moment: float) -> Checkpoint | None:
        return self._first(self._of(worktree_id).where(checkpoints.c.created_at <= moment))

    def first_of(self, session: Session, member_id: str | None = None) -> Checkpoint | None:
        query = select(checkpoints).filter_by(
            worktree_id=member_id or session.worktree_id, session_id=session.id, reason="launch"
        )
        return self._first(query.order_by(checkpoints.c.number))

    def _of(self, worktree_id: str) -> Select[Any]:
        query = select(checkpoints).filter_by(worktree_id=worktree_id).where(checkpoints.c.number > 0)
        return query.order_by(checkpoints.c.number.desc())
