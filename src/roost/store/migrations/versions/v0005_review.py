"""Comments, and what a reviewer has seen."""

from alembic import op

revision = "0005"
down_revision = "0004"

SCHEMA = """
SELECT 1
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
