"""Worktrees and their checkouts."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    Select,
    Table,
    Text,
    literal_column,
    select,
    text,
)

from roost.model.chains import Chain
from roost.model.records import Checkout, Worktree
from roost.store.columns import Json, identifier, link, owner, required
from roost.store.rows import Rows
from roost.store.tables import metadata

worktrees = Table(
    "worktrees",
    metadata,
    identifier(),
    link("project_id", "projects"),
    owner(),
    required("name"),
    required("place"),
    required("path"),
    required("borrowed", Boolean),
    required("state"),
    required("created_at", Float),
    Column("parent_id", Text, index=True),
    Index("worktrees_by_state", "state", "project_id"),
    Index(
        *("worktrees_by_name", "project_id", "name"),
        unique=True,
        sqlite_where=text("state != 'removed' AND parent_id IS NULL"),
    ),
)

checkouts = Table(
    "checkouts",
    metadata,
    identifier(),
    link("worktree_id", "worktrees", index=True),
    link("repository_id", "repositories"),
    required("position", Integer),
    required("path"),
    required("git_dir"),
    Column("user_checkout", Text),
    Column("branch", Text),
    required("made_branch", Boolean),
    Column("base", Text),
    Column("started_at", Text),
    Column("chain", Json(Chain)),
)


class Worktrees(Rows[Worktree]):
    table, record = worktrees, Worktree
    when_gone = "The worktree has just gone: its launch failed."

    def ready(self, project_ids: Collection[str]) -> list[Worktree]:
        query = select(worktrees).where(worktrees.c.project_id.in_(project_ids), worktrees.c.state == "ready")
        return self._all(query.order_by(worktrees.c.created_at.desc()))

    def half_made(self) -> list[Worktree]:
        """Members before their parents."""
        query = select(worktrees).filter_by(state="creating")
        return self._all(query.order_by(worktrees.c.parent_id.is_(None)))

    def members(self, parent_ids: Collection[str], state: str = "ready") -> list[Worktree]:
        """In the order in which they joined."""
        query = select(worktrees).where(worktrees.c.parent_id.in_(parent_ids), worktrees.c.state == state)
        return self._all(query.order_by(literal_column("rowid")))

    def members_of(self, parent_id: str) -> list[Worktree]:
        # The + keeps SQLite from going through all that are ready.
        return self._matching({"parent_id": parent_id}, only="+state = 'ready'", order="rowid")

    def projects_around(self, worktree_id: str) -> set[str]:
        """The ids of its project, its parent's and each member's, even of one that was removed."""
        if not (worktree := self.find(id=worktree_id)):
            return set()
        family = (worktrees.c.id == worktree.top_id) | (worktrees.c.parent_id == worktree.top_id)
        return set(self._connection.scalars(select(worktrees.c.project_id).where(family)))


class Checkouts(Rows[Checkout]):
    table, record = checkouts, Checkout

    def of(self, worktree_id: str) -> list[Checkout]:
        return self._matching({"worktree_id": worktree_id}, order="position")

    def in_use(self, project_id: str) -> list[Checkout]:
        """Those of its worktrees that are ready."""
        return self._all(self._in_use(project_id).order_by(checkouts.c.position))

    def in_chains(self) -> list[Checkout]:
        """Of worktrees that are ready, the oldest first."""
        query = select(checkouts).join(worktrees, worktrees.c.id == checkouts.c.worktree_id)
        query = query.where(checkouts.c.chain.is_not(None), worktrees.c.state == "ready")
        return self._all(query.order_by(worktrees.c.created_at))

    def git_dirs_in_use(self, project_id: str) -> set[str]:
        query = self._in_use(project_id).with_only_columns(checkouts.c.git_dir).distinct()
        return set(self._connection.execute(query).scalars())

    def git_dirs(self) -> set[str]:
        """All that any worktree has ever had."""
        return set(self._connection.scalars(select(checkouts.c.git_dir).distinct()))

    def _in_use(self, project_id: str) -> Select[Any]:
        ready = select(worktrees.c.id).filter_by(project_id=project_id, state="ready")
        return select(checkouts).where(checkouts.c.worktree_id.in_(ready))
