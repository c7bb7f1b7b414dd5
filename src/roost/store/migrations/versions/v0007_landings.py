"""Runs of the checks, and landings."""

from alembic import op

revision = "0007"
down_revision = "0006"

SCHEMA = """
SELECT 1
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
