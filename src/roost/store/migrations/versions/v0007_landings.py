"""Runs of the checks, and landings."""

from alembic import op

revision = "0007"
down_revision = "0006"

SCHEMA = """
ALTER TABLE tasks ADD COLUMN checks TEXT;
ALTER TABLE operations ADD COLUMN landing INTEGER;
ALTER TABLE operations ADD COLUMN batch TEXT;
ALTER TABLE operations ADD COLUMN archived TEXT NOT NULL DEFAULT '[]';

CREATE TABLE trials (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    purpose TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    tree TEXT NOT NULL,
    verdict TEXT NOT NULL,
    results TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    reason TEXT,
    session_id TEXT,
    report_number INTEGER,
    warnings TEXT NOT NULL,
    is_settled BOOLEAN NOT NULL,
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_trials_worktree_id ON trials (worktree_id);
CREATE INDEX ix_trials_tree ON trials (tree);
CREATE INDEX ix_trials_report_number ON trials (report_number);
CREATE INDEX ix_trials_is_settled ON trials (is_settled);

CREATE TABLE landings (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    terms TEXT NOT NULL,
    automatic BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    reason TEXT,
    hint TEXT,
    notices TEXT NOT NULL,
    trial_number INTEGER,
    committer TEXT,
    parent TEXT,
    "commit" TEXT,
    tree TEXT,
    base TEXT,
    base_before TEXT,
    base_after TEXT,
    url TEXT,
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_landings_worktree_id ON landings (worktree_id);
CREATE INDEX ix_landings_state ON landings (state)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
