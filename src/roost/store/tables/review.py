"""Comments, and what each user has seen of a change."""

from typing import Any

from sqlalchemy import Column, Float, Index, Integer, Select, Table, Text, or_, select

from roost.model.comments import Anchor, Comment, Look, ViewedMark
from roost.store.columns import Json, key_link, link, required
from roost.store.rows import Rows
from roost.store.tables import metadata
from roost.store.tables.worktrees import worktrees

# Sessions and messages are no foreign keys: a comment outlives them.
comments = Table(
    "comments",
    metadata,
    Column("number", Integer, primary_key=True),
    link("worktree_id", "worktrees"),
    required("origin"),
    required("author"),
    required("text"),
    Column("anchor", Json(Anchor)),
    required("state"),
    required("created_at", Float),
    Column("source_id", Text),
    Column("url", Text),
    Column("reviewer_id", Text),
    Column("sent_to", Text, index=True),
    Column("message_number", Integer),
    Column("author_id", Text),
    Index("comments_by_source", "worktree_id", "source_id", unique=True),
    sqlite_autoincrement=True,
)

viewed_marks = Table(
    "viewed_marks",
    metadata,
    key_link("worktree_id", "worktrees"),
    key_link("owner_id", "users"),
    Column("path", Text, primary_key=True),
    required("version"),
)

looks = Table(
    "looks",
    metadata,
    key_link("worktree_id", "worktrees"),
    key_link("owner_id", "users"),
    required("checkpoint", Integer),
    required("at", Float),
)


class Comments(Rows[Comment]):
    table, record = comments, Comment

    def of(self, worktree_id: str, **equal: Any) -> list[Comment]:
        """Oldest first."""
        return self._kept(select(comments).filter_by(worktree_id=worktree_id, **equal))

    def within(self, worktree_id: str, **equal: Any) -> list[Comment]:
        """With those of its members, oldest first."""
        members = select(worktrees.c.id).filter_by(parent_id=worktree_id, state="ready")
        is_within = or_(comments.c.worktree_id == worktree_id, comments.c.worktree_id.in_(members))
        return self._kept(select(comments).filter_by(**equal).where(is_within))

    def _kept(self, query: Select[Any]) -> list[Comment]:
        return self._all(query.where(comments.c.state != "removed").order_by(comments.c.number))


class ViewedMarks(Rows[ViewedMark]):
    table, record = viewed_marks, ViewedMark

    def versions(self, worktree_id: str, owner_id: str) -> dict[str, str]:
        """By path."""
        query = select(viewed_marks.c.path, viewed_marks.c.version)
        rows = self._connection.execute(query.filter_by(worktree_id=worktree_id, owner_id=owner_id))
        return dict(rows.tuples().all())


class Looks(Rows[Look]):
    table, record = looks, Look
