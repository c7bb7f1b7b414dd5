"""Tasks, reports, questions, messages, the inbox's marks, and usage."""

from alembic import op

revision = "0002"
down_revision = "0001"

SCHEMA = """
ALTER TABLE projects ADD COLUMN task_prefix TEXT;
ALTER TABLE sessions ADD COLUMN task_id TEXT;
ALTER TABLE sessions ADD COLUMN outside BOOLEAN NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN course TEXT NOT NULL DEFAULT '{}';
CREATE INDEX ix_sessions_task_id ON sessions (task_id);

CREATE TABLE tasks (
    id TEXT NOT NULL PRIMARY KEY,
    "key" TEXT NOT NULL,
    project_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    serial INTEGER NOT NULL,
    details TEXT NOT NULL,
    status TEXT NOT NULL,
    created_by TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    updated_at FLOAT NOT NULL,
    outcome TEXT,
    UNIQUE ("key"),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_tasks_project_id ON tasks (project_id);

CREATE TABLE dependencies (
    task_id TEXT NOT NULL,
    after_id TEXT NOT NULL,
    PRIMARY KEY (task_id, after_id),
    FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE,
    FOREIGN KEY(after_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE INDEX ix_dependencies_after_id ON dependencies (after_id);

CREATE TABLE reports (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    task_id TEXT,
    claim TEXT NOT NULL,
    files TEXT,
    checkpoint INTEGER,
    created_at FLOAT NOT NULL,
    feedback TEXT NOT NULL,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE,
    FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE INDEX ix_reports_session_id ON reports (session_id);
CREATE INDEX ix_reports_task_id ON reports (task_id);

CREATE TABLE images (
    id TEXT NOT NULL PRIMARY KEY,
    session_id TEXT NOT NULL,
    media_type TEXT NOT NULL,
    caption TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    report_number INTEGER,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
CREATE INDEX ix_images_session_id ON images (session_id);

CREATE TABLE messages (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    text TEXT NOT NULL,
    now BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    sent_at FLOAT,
    problem TEXT,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);
CREATE INDEX ix_messages_session_id ON messages (session_id);
CREATE INDEX ix_messages_state ON messages (state);

CREATE TABLE questions (
    id TEXT NOT NULL PRIMARY KEY,
    session_id TEXT NOT NULL,
    text TEXT NOT NULL,
    choices TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    expires_at FLOAT NOT NULL,
    answer TEXT,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
CREATE INDEX ix_questions_session_id ON questions (session_id);
CREATE INDEX ix_questions_state ON questions (state);

CREATE TABLE requests (
    id TEXT NOT NULL PRIMARY KEY,
    project_id TEXT NOT NULL,
    session_id TEXT,
    kind TEXT NOT NULL,
    task_id TEXT NOT NULL,
    harness TEXT,
    text TEXT NOT NULL,
    state TEXT NOT NULL,
    created_at FLOAT NOT NULL,
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE,
    FOREIGN KEY(task_id) REFERENCES tasks (id) ON DELETE CASCADE
);
CREATE INDEX ix_requests_state ON requests (state);

CREATE TABLE marks (
    item TEXT NOT NULL PRIMARY KEY,
    notified BOOLEAN NOT NULL,
    dismissed BOOLEAN NOT NULL,
    snoozed_until FLOAT
);

CREATE TABLE tool_results (
    call TEXT NOT NULL PRIMARY KEY,
    text TEXT NOT NULL,
    created_at FLOAT NOT NULL
);

CREATE TABLE tokens (
    digest TEXT NOT NULL PRIMARY KEY,
    door TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    process_id TEXT,
    created_at FLOAT NOT NULL,
    FOREIGN KEY(owner_id) REFERENCES users (id),
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(process_id) REFERENCES processes (id) ON DELETE CASCADE
);

CREATE TABLE responses (
    session_id TEXT NOT NULL,
    id TEXT NOT NULL,
    at FLOAT NOT NULL,
    model TEXT,
    input INTEGER NOT NULL,
    cached INTEGER NOT NULL,
    output INTEGER NOT NULL,
    PRIMARY KEY (session_id, id),
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);

CREATE TABLE costs (
    process_id TEXT NOT NULL,
    series TEXT NOT NULL,
    session_id TEXT NOT NULL,
    model TEXT,
    dollars FLOAT NOT NULL,
    PRIMARY KEY (process_id, series),
    FOREIGN KEY(process_id) REFERENCES processes (id) ON DELETE CASCADE,
    FOREIGN KEY(session_id) REFERENCES sessions (id) ON DELETE CASCADE
);
CREATE INDEX ix_costs_session_id ON costs (session_id)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
