"""Approved copies of `roost.toml`."""

from alembic import op

revision = "0004"
down_revision = "0003"

SCHEMA = """
SELECT 1
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
