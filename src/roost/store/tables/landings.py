"""Runs of the checks, and landings."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Boolean, Column, Float, Integer, Table, Text, func, select

from roost.model.landings import STEPS, Landing, Terms
from roost.model.trials import Result, Trial
from roost.store.columns import Json, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

trials = Table(
    "trials",
    metadata,
    Column("number", Integer, primary_key=True),
    link("project_id", "projects"),
    link("worktree_id", "worktrees", index=True),
    owner(),
    required("purpose"),
    required("commit"),
    Column("tree", Text, nullable=False, index=True),
    required("verdict"),
    required("results", Json(tuple[Result, ...])),
    required("created_at", Float),
    Column("reason", Text),
    Column("session_id", Text),
    Column("report_number", Integer, index=True),
    required("warnings", Json(tuple[str, ...])),
    Column("is_settled", Boolean, nullable=False, index=True),
    sqlite_autoincrement=True,
)

landings = Table(
    "landings",
    metadata,
    Column("number", Integer, primary_key=True),
    link("project_id", "projects"),
    link("worktree_id", "worktrees", index=True),
    owner(),
    required("terms", Json(Terms)),
    required("automatic", Boolean),
    Column("state", Text, nullable=False, index=True),
    required("created_at", Float),
    Column("reason", Text),
    Column("hint", Text),
    required("forcible", Boolean),
    required("notices", Json(tuple[str, ...])),
    Column("trial_number", Integer),
    *(Column(name, Text) for name in ("committer", "parent", "commit", "tree")),
    *(Column(name, Text) for name in ("base", "base_before", "base_after", "url")),
    sqlite_autoincrement=True,
)


class Trials(Rows[Trial]):
    table, record = trials, Trial

    def of(self, limit: int | None = None, **equal: Any) -> list[Trial]:
        """Newest first."""
        return self._matching(equal, order="number DESC", limit=limit)

    def latest_of_its_own(self, worktree_id: str) -> Trial | None:
        is_its_own = "purpose != 'merge' AND verdict != 'none'"
        return self._first_matching({"worktree_id": worktree_id}, only=is_its_own, order="number DESC")


class Landings(Rows[Landing]):
    table, record = landings, Landing

    def of(self, limit: int | None = None, **equal: Any) -> list[Landing]:
        """Newest first."""
        return self._matching(equal, order="number DESC", limit=limit)

    def under_way(self, **equal: Any) -> list[Landing]:
        query = select(landings).where(landings.c.state.in_(STEPS)).filter_by(**equal)
        return self._all(query.order_by(landings.c.number))

    def lately(self, project_ids: Collection[str], limit: int) -> list[Landing]:
        query = select(landings).where(landings.c.project_id.in_(project_ids))
        return self._all(query.order_by(landings.c.number.desc()).limit(limit))

    def left_set_aside(self) -> list[Landing]:
        """Those that nobody waited for, and that no other attempt has followed."""
        later = landings.alias()
        latest = select(func.max(later.c.number))
        latest = latest.where(later.c.worktree_id == landings.c.worktree_id, later.c.state != "skipped")
        query = select(landings).filter_by(state="set_aside", automatic=True)
        return self._all(query.where(landings.c.number == latest.scalar_subquery()))
