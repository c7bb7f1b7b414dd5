"""Organizations and roles, shared projects, and shared control of a session."""

from alembic import op

revision = "0031"
down_revision = "0030"

SCHEMA = """
CREATE TABLE organizations (id TEXT NOT NULL PRIMARY KEY, name TEXT NOT NULL);
INSERT INTO organizations (id, name) VALUES ('local', 'team');
ALTER TABLE users ADD COLUMN organization_id TEXT NOT NULL DEFAULT 'local';
ALTER TABLE users ADD COLUMN role TEXT NOT NULL DEFAULT 'member';
ALTER TABLE users ADD COLUMN removed BOOLEAN NOT NULL DEFAULT 0;
UPDATE users SET role = 'operator' WHERE id = 'local';
ALTER TABLE comments ADD COLUMN author_id TEXT;
UPDATE comments SET author_id = 'local' WHERE origin = 'user';
ALTER TABLE projects ADD COLUMN shared_with TEXT;
ALTER TABLE sessions ADD COLUMN steerers TEXT NOT NULL DEFAULT '[]'
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
