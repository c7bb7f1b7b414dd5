"""Approved copies of `roost.toml`."""

from alembic import op

revision = "0004"
down_revision = "0003"

SCHEMA = """
CREATE TABLE trusted_copies (
    project_id TEXT NOT NULL PRIMARY KEY,
    owner_id TEXT NOT NULL,
    text TEXT NOT NULL,
    source TEXT NOT NULL,
    trusted_at FLOAT NOT NULL,
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id)
);

CREATE TABLE sightings (
    project_id TEXT NOT NULL PRIMARY KEY,
    digest TEXT NOT NULL,
    question TEXT,
    seen_at FLOAT NOT NULL,
    FOREIGN KEY(project_id) REFERENCES projects (id) ON DELETE CASCADE
)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
