"""Pull requests."""

from alembic import op

revision = "0006"
down_revision = "0005"

SCHEMA = """
SELECT 1
"""


def upgrade() -> None:
    for statement in SCHEMA.split(";"):
        op.execute(statement)
