"""A database of each earlier schema opens whole."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from roost.store import schema, tables
from roost.store.database import Store
from roost.store.rows import Rows
from tests.support.earlier_rows import ROWS, rows_as_of

MIGRATIONS = Path(schema.__file__).with_name("migrations")
EARLIER = sorted(path.name[1:5] for path in MIGRATIONS.glob("versions/v*.py"))[:-1]


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    """A folder with a database of each earlier schema, named by its revision."""
    folder = tmp_path_factory.mktemp("schemas")
    with create_engine(f"sqlite:///{folder}/growing", isolation_level="AUTOCOMMIT").connect() as connection:
        connection.exec_driver_sql("PRAGMA synchronous = OFF")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS))
        for revision in EARLIER:
            command.upgrade(config, revision)
            shutil.copy(folder / "growing", folder / revision)
    return folder


def columns_in(database):
    names = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    return {
        name: [column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", (name,))]
        for (name,) in names
        if not name.startswith(("sqlite_", "alembic_", "passage_words"))
    }


def listed(columns):
    return ", ".join(f'"{column}"' for column in columns)


def contents(database, layout):
    return {
        name: database.execute(f"SELECT {listed(columns)} FROM {name} ORDER BY rowid").fetchall()
        for name, columns in layout.items()
    }


def holds(new, old):
    """A migration may add fields to what is kept as JSON, and rows to a table."""
    if isinstance(old, str) and old.startswith("{") and new != old:
        return json.loads(new).items() >= json.loads(old).items()
    if isinstance(old, list | tuple):
        return len(new) >= len(old) and all(map(holds, new, old))
    return new == old


@pytest.mark.parametrize(
    "revision",
    [
        each if each in (EARLIER[0], EARLIER[-1]) else pytest.param(each, marks=pytest.mark.full)
        for each in EARLIER
    ],
)
async def test_every_row_of_every_table_is_kept_and_can_be_read(empty, tmp_path, revision):
    path, rows = shutil.copy(empty / revision, tmp_path / "db"), rows_as_of(revision)
    with closing(sqlite3.connect(path)) as database, database:
        layout = columns_in(database)
        for name, columns in layout.items():
            values = [[row[column] for column in columns] for row in rows[name]]
            database.executemany(
                f"INSERT INTO {name} ({listed(columns)}) VALUES ({', '.join('?' * len(columns))})", values
            )
        if "passages" in layout:
            database.execute("INSERT INTO passage_words (rowid, text) VALUES (1, 'Said long ago')")
        before = contents(database, layout)
    assert min(map(len, before.values())) >= ROWS

    store = Store(str(path))
    queries = [each for each in vars(store.read).values() if isinstance(each, Rows)]
    read = {each.table.name: len(each.find_all()) for each in queries}
    for name in tables.metadata.tables.keys() - read.keys():
        read[name] = len(store._reader().execute(tables.metadata.tables[name].select()).all())
    await store.close()

    with closing(sqlite3.connect(path)) as database:
        after = contents(database, layout)
        assert [name for name in layout if not holds(after[name], before[name])] == []
        assert {name: read[name] for name in layout} == {name: len(after[name]) for name in layout}
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        assert database.execute("PRAGMA foreign_key_check").fetchall() == []
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [(schema.CURRENT,)]
        found = database.execute("SELECT rowid FROM passage_words WHERE text MATCH 'long'").fetchall()
        assert found == [(1,)] * ("passages" in layout)
