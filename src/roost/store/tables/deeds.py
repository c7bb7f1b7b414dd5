"""The events that tell of finished work."""

from typing import Any

from sqlalchemy import ColumnElement, and_, case, func, select

from roost.model.deeds import Record
from roost.model.landings import STEPS
from roost.store.rows import Connected
from roost.store.tables.checkpoints import checkpoints
from roost.store.tables.events import TELLS_OF_WORK, events
from roost.store.tables.landings import landings, trials
from roost.store.tables.worktrees import worktrees


def _told(name: str) -> ColumnElement[Any]:
    return func.json_extract(events.c.data, f"$.{name}")


class WorkEvents(Connected):
    def last_number(self) -> int:
        query = select(events.c.number).where(TELLS_OF_WORK).order_by(events.c.number.desc())
        return self._connection.execute(query.limit(1)).scalar() or 0

    def of(self, owner_id: str) -> list[Record]:
        """In that user's worktrees, oldest first. Trials, landings and worktrees are kept for good."""
        outcome = func.coalesce(*map(_told, ("verdict", "state", "stage", "kind")))
        at_launch = select(checkpoints.c.snapshots).filter_by(
            worktree_id=trials.c.worktree_id, number=1, reason="launch"
        )
        is_untouched = func.coalesce(func.instr(at_launch.scalar_subquery(), trials.c.tree), 0) > 0
        is_empty = case(
            (trials.c.number.is_not(None), is_untouched),
            else_=and_(landings.c.number.is_not(None), landings.c.base_after.is_(None)),
        )
        query = (
            select(
                *events.c["at", "type", "actor", "project_id", "worktree_id", "session_id"],
                outcome,
                landings.c.number,
                func.coalesce(_told("url"), landings.c.url),
                func.coalesce(trials.c.tree, landings.c.tree),
                trials.c.purpose,
                is_empty,
            )
            .join_from(events, worktrees, worktrees.c.id == events.c.worktree_id)
            .outerjoin(trials, trials.c.number == _told("trial"))
            .outerjoin(landings, landings.c.number == _told("landing"))
            .where(TELLS_OF_WORK, worktrees.c.owner_id == owner_id)
            .where(outcome.not_in(STEPS))
        )
        return list(map(Record._make, self._connection.execute(query.order_by(events.c.number))))
