"""Brings a database to the current schema."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Connection

from roost.model.errors import Refusal

# Revisions are zero-padded numbers, so a database's is compared without loading Alembic.
CURRENT = "0037"


def require_known(path: str) -> None:
    """Refuses a newer roost's database, and writes nothing.

    An ordinary connection would, as it closes, fold in the write-ahead log that a killed server has left.
    """
    only_looking = "readonly_shm=1" if Path(f"{path}-wal").exists() else "immutable=1"
    uri = f"{Path(path).absolute().as_uri()}?mode=ro&{only_looking}"
    # Whatever else is wrong with it is found when it is opened.
    with suppress(sqlite3.Error), closing(sqlite3.connect(uri, uri=True)) as database:
        for (found,) in database.execute("SELECT version_num FROM alembic_version").fetchall():
            _refuse_if_newer(found, path)


def upgrade(connection: Connection, path: str) -> None:
    """All of it or none: an upgrade that is cut off leaves the old schema."""
    found = _revision(connection)
    if found == CURRENT:
        return
    _refuse_if_newer(found, path)

    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
    connection.exec_driver_sql("BEGIN IMMEDIATE")
    command.upgrade(config, CURRENT)
    connection.exec_driver_sql("COMMIT")


def _refuse_if_newer(found: str | None, path: str) -> None:
    if found and found > CURRENT:
        raise Refusal(
            f"{path} was written by a newer roost (schema {found}; this one knows {CURRENT}).",
            hint="Upgrade roost. The database is untouched.",
        )


def _revision(connection: Connection) -> str | None:
    if not connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").first():
        return None
    revision: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    return revision
