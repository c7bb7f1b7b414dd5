"""Pull requests."""

from alembic import op

revision = "0006"
down_revision = "0005"

SCHEMA = """
CREATE TABLE pull_requests (
    id TEXT NOT NULL PRIMARY KEY,
    worktree_id TEXT NOT NULL,
    remote TEXT NOT NULL,
    number INTEGER NOT NULL,
    url TEXT NOT NULL,
    title TEXT NOT NULL,
    state TEXT NOT NULL,
    draft BOOLEAN NOT NULL,
    head TEXT NOT NULL,
    branch TEXT NOT NULL,
    local_branch TEXT NOT NULL,
    base TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    fork TEXT,
    jobs TEXT NOT NULL,
    review TEXT NOT NULL,
    review_key TEXT,
    reviewed_head TEXT,
    problem TEXT,
    changed_at FLOAT,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE
);
CREATE UNIQUE INDEX pull_requests_by_number ON pull_requests (worktree_id, remote, number)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
