"""How much output each ended process keeps, and the projects that were forgotten."""

from alembic import op

revision = "0036"
down_revision = "0035"


def upgrade() -> None:
    op.execute("ALTER TABLE processes ADD COLUMN kept_output INTEGER")
    op.execute("ALTER TABLE projects ADD COLUMN forgotten BOOLEAN NOT NULL DEFAULT 0")
