"""Invitations into organizations, organizations' settings, and the audit log."""

from alembic import op

revision = "0032"
down_revision = "0031"

SCHEMA = """
CREATE TABLE admissions (
    id TEXT NOT NULL PRIMARY KEY,
    organization_id TEXT NOT NULL,
    role TEXT NOT NULL,
    note TEXT NOT NULL,
    digest TEXT NOT NULL,
    owner_id TEXT NOT NULL,
    device_id TEXT,
    user_id TEXT,
    created_at FLOAT NOT NULL,
    expires_at FLOAT NOT NULL,
    FOREIGN KEY(organization_id) REFERENCES organizations (id) ON DELETE CASCADE,
    FOREIGN KEY(owner_id) REFERENCES users (id),
    FOREIGN KEY(device_id) REFERENCES devices (id) ON DELETE CASCADE,
    FOREIGN KEY(user_id) REFERENCES users (id) ON DELETE CASCADE
);
CREATE TABLE organization_settings (
    organization_id TEXT NOT NULL,
    "key" TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (organization_id, "key"),
    FOREIGN KEY(organization_id) REFERENCES organizations (id) ON DELETE CASCADE
);
CREATE TABLE audit_entries (
    number INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    at FLOAT NOT NULL,
    actor_id TEXT NOT NULL,
    action TEXT NOT NULL,
    text TEXT NOT NULL,
    organization_id TEXT,
    project_id TEXT
);
CREATE INDEX ix_audit_entries_organization_id ON audit_entries (organization_id)
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
