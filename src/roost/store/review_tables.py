"""Comments, and what each user has seen of a change."""

from sqlalchemy import Column, Float, Index, Integer, Table, Text

from roost.model.comments import Anchor
from roost.store.columns import Json, key_link, link, required
from roost.store.tables import metadata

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
