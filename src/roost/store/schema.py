"""Brings a database to the current schema."""

from pathlib import Path

from sqlalchemy import Connection

from roost.model.errors import Refusal

# Revisions are zero-padded numbers, so a database's is compared without loading Alembic.
CURRENT = "0035"


def upgrade(connection: Connection, path: str) -> None:
    """All of it or none: an upgrade that is cut off leaves the old schema."""
    found = _revision(connection)
    if found == CURRENT:
        return
    if found and found > CURRENT:
        raise Refusal(
            f"{path} was written by a newer roost (schema {found}; this one knows {CURRENT}).",
            hint="Upgrade roost. The database is untouched.",
        )

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config, CURRENT)
    connection.exec_driver_sql("COMMIT")


def _revision(connection: Connection) -> str | None:
    if not connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision
