import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from roost.model.errors import Refusal
from roost.store import tables
from roost.store.database import Store


@pytest.mark.filterwarnings("ignore:.*expression-based index")
async def test_the_migrations_make_exactly_the_tables(tmp_path):
    await Store(str(tmp_path / "db")).close()
    with create_engine(f"sqlite:///{tmp_path}/db").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


async def test_a_newer_database_is_refused_and_untouched(tmp_path):
    await Store(str(path := tmp_path / "db")).close()
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = path.read_bytes()
    with pytest.raises(Refusal, match="newer roost"):
        Store(str(path))
    assert path.read_bytes() == before


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "db").write_bytes(b"not a database" * 100)
    with pytest.raises(Refusal, match="is damaged"):
        Store(str(tmp_path / "db"))
