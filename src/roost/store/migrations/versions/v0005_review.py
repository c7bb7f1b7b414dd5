"""Comments, and what a reviewer has seen."""

from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = """
ALTER TABLE checkpoints ADD COLUMN fork_points TEXT NOT NULL DEFAULT '{}';

CREATE TABLE comments (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    worktree_id TEXT NOT NULL,
    origin TEXT NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    anchor TEXT,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    source_id TEXT,
    url TEXT,
    reviewer_id TEXT,
    sent_to TEXT,
    message_number INTEGER,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX comments_by_source ON comments (worktree_id, source_id);
CREATE INDEX ix_comments_sent_to ON comments (sent_to);

CREATE TABLE viewed_marks (
    worktree_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    path TEXT NOT NULL,
    version TEXT NOT NULL,
    PRIMARY KEY (worktree_id, owner_id, path),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
);

CREATE TABLE looks (
    worktree_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    checkpoint INTEGER NOT NULL,
    at FLOAT NOT NULL,
    PRIMARY KEY (worktree_id, owner_id),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id) ON DELETE CASCADE
)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
