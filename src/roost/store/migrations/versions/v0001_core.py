"""Projects, worktrees, sessions, processes, checkpoints, the undo log and events."""

from alembic import op

revision = "0001"
down_revision = None

SCHEMA = """
CREATE TABLE events (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    at FLOAT NOT NULL,
    type TEXT NOT NULL,
    actor TEXT NOT NULL,
    project_id TEXT NOT NULL,
    worktree_id TEXT,
    session_id TEXT,
    data TEXT NOT NULL
);
CREATE INDEX ix_events_session_id ON events (session_id);

CREATE TABLE users (
    id TEXT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (id)
);

CREATE TABLE projects (
    id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE UNIQUE INDEX projects_by_name ON projects (owner_id, name);

CREATE TABLE repositories (
    id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    git_dir TEXT NOT NULL,
    user_checkout TEXT,
    origin TEXT,
    ssh_key TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
);
CREATE INDEX ix_repositories_project_id ON repositories (project_id);

CREATE TABLE worktrees (
    id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    name TEXT NOT NULL,
    place TEXT NOT NULL,
    path TEXT NOT NULL,
    borrowed BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    PRIMARY KEY (id),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE UNIQUE INDEX worktrees_by_name ON worktrees (project_id, name) WHERE state != 'removed';

CREATE TABLE checkouts (
    id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    repository_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,
    git_dir TEXT NOT NULL,
    user_checkout TEXT,
    branch TEXT,
    made_branch BOOLEAN NOT NULL,
    base TEXT,
    started_at TEXT,
    PRIMARY KEY (id),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(repository_id) REFERENCES repositories (id) ON DELETE CASCADE
);
CREATE INDEX ix_checkouts_worktree_id ON checkouts (worktree_id);

CREATE TABLE checkpoints (
    worktree_id TEXT NOT NULL,
    number INTEGER NOT NULL,
    reason TEXT NOT NULL,
    session_id TEXT,
    snapshots TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    PRIMARY KEY (worktree_id, number),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE
);

CREATE TABLE operations (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    owner_id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    summary TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    session_id TEXT,
    "before" INTEGER,
    target INTEGER,
    "after" INTEGER,
    FOREIGN KEY(owner_id) REFERENCES users (id),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE
);

CREATE TABLE sessions (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    title TEXT NOT NULL,
    harness TEXT,
    options TEXT NOT NULL,
    subfolder TEXT NOT NULL,
    environment TEXT NOT NULL,
    status TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    updated_at FLOAT NOT NULL,
    unheard_prompt TEXT,
    conversation TEXT,
    reported_model TEXT,
    reported_effort TEXT,
    process_id TEXT,
    stage TEXT NOT NULL,
    archived BOOLEAN NOT NULL,
    deleted BOOLEAN NOT NULL,
    UNIQUE (id),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_sessions_worktree_id ON sessions (worktree_id);
CREATE INDEX sessions_by_change ON sessions (updated_at);
CREATE INDEX sessions_by_ending ON sessions (json_extract(status, '$.ended.how'));

CREATE TABLE processes (
    id TEXT NOT NULL,
    worktree_id TEXT NOT NULL,
    session_id TEXT,
    owner_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    harness TEXT,
    program TEXT NOT NULL,
    terminal BOOLEAN NOT NULL,
    address TEXT NOT NULL,
    started_at FLOAT NOT NULL,
    type_when_ready TEXT,
    journal_offset INTEGER NOT NULL,
    pid INTEGER,
    holder_pid INTEGER,
    ended TEXT,
    ended_at FLOAT,
    PRIMARY KEY (id),
    FOREIGN KEY(worktree_id) REFERENCES worktrees (id) ON DELETE CASCADE,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_processes_ended_at ON processes (ended_at);
CREATE INDEX ix_processes_session_id ON processes (session_id);
CREATE INDEX ix_processes_worktree_id ON processes (worktree_id);
INSERT INTO users (id, name) VALUES ('local', 'you')
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
