"""The workspaces that don't last, and which of them a process ran in."""

from alembic import op

revision = "0033"
down_revision = "0032"

SCHEMA = """
CREATE TABLE incarnations (
    worktree_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    since FLOAT NOT NULL,
    reason TEXT NOT NULL,
    vacant TEXT NOT NULL,
    conversation_folders TEXT NOT NULL,
    PRIMARY KEY (worktree_id, number),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE
);
ALTER TABLE processes ADD COLUMN incarnation INTEGER
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
