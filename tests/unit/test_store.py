import asyncio
import sqlite3
import threading
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_engine

from roost.model.errors import NotFound, Refusal
from roost.model.inbox_items import items_of
from roost.store import tables
from roost.store.database import Store
from roost.store.migrations.versions import v0001_core, v0010_charges, v0019_setups


@pytest.mark.filterwarnings("ignore:.*expression-based index")
async def test_the_migrations_make_exactly_the_tables(tmp_path):
    await Store(str(tmp_path / "db")).close()
    with create_engine(f"sqlite:///{tmp_path}/db").connect() as connection:
        options = {"include_name": lambda name, *_: not (name or "").startswith("passage_words")}
        assert compare_metadata(MigrationContext.configure(connection, opts=options), tables.metadata) == []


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


async def test_a_session_stored_before_there_were_tasks_opens_whole(tmp_path):
    status = '{"activity": "waiting", "waiting": {"kind": "permission", "reason": "rm"}, "ended": null}'
    with closing(sqlite3.connect(tmp_path / "db")) as database:
        database.executescript(f"""
            {v0001_core.SCHEMA};
            CREATE TABLE alembic_version (version_num TEXT PRIMARY KEY);
            INSERT INTO alembic_version VALUES ('0001');
            INSERT INTO sessions (
                id, project_id, worktree_id, owner_id, title, options, subfolder, environment, status,
                created_at, updated_at, stage, archived, deleted, harness
            ) VALUES (
                'a1', 'p', 'w', 'local', 'Old', '{{"model": "m"}}', '', '{{"names": [], "values": {{}}}}',
                '{status}', 1, 2, 'open', 0, 0, 'claude'
            );
        """)
    store = Store(str(tmp_path / "db"))
    session = store.read.sessions.get(id="a1")
    await store.close()
    assert (session.title, session.options.model, session.task_id, session.live) == ("Old", "m", None, True)
    assert [item.reason for item in items_of(session, None, None)] == ["rm"]
    assert session.is_in_turn


async def test_reads_in_a_snapshot_miss_a_commit_that_lands_between_them(tmp_path):
    store = Store(str(tmp_path / "db"))
    with store.snapshot():
        before = store.read.users.get(id="local")
        with closing(sqlite3.connect(tmp_path / "db")) as other, other:
            other.execute("UPDATE users SET name = 'changed'")
        assert store.read.users.get(id="local") == before
        assert store.read.users.with_ids(["local"]) == [before]  # which it has not been asked yet
    assert store.read.users.get(id="local").name == "changed"
    await store.close()


async def test_a_thread_in_the_middle_of_a_read_hides_no_commit_from_the_others(tmp_path):
    store, has_begun, may_end = Store(str(tmp_path / "db")), threading.Event(), threading.Event()

    def read_slowly():
        with store.snapshot():
            store.read.users.find_all()
            has_begun.set()
            may_end.wait()

    reading = asyncio.create_task(asyncio.to_thread(read_slowly))
    await asyncio.to_thread(has_begun.wait)
    async with store.write() as db:
        db.users.change(db.users.get(id="local"), name="changed")
    seen = store.read.users.get(id="local").name
    may_end.set()
    await reading
    await store.close()
    assert seen == "changed"


async def test_what_a_failed_launch_has_taken_back_is_refused_to_one_who_still_names_it(tmp_path):
    store = Store(str(tmp_path / "db"))
    for rows in (store.read.sessions, store.read.processes, store.read.worktrees):
        with pytest.raises(NotFound, match="its launch failed"):
            rows.get(id="gone")
    await store.close()


async def test_a_cost_stored_with_no_time_falls_on_its_processs_last_response(tmp_path):
    await Store(str(path := tmp_path / "db")).close()
    with closing(sqlite3.connect(path)) as database:
        database.executescript("DROP TABLE charges; DROP TABLE processes; DROP INDEX responses_by_time")
        database.executescript(f"""
            CREATE TABLE processes (id, started_at, ended_at);
            INSERT INTO processes VALUES ('ended', 10, 25), ('live', 30, NULL), ('mute', 1, 2);
            INSERT INTO responses VALUES ('s', 'a', 15, 'm', 1, 1, 1), ('s', 'b', 20, 'm', 1, 1, 1),
                ('s', 'c', 40, 'm', 1, 1, 1), ('other', 'd', 22, 'm', 1, 1, 1);
            INSERT INTO costs VALUES ('ended', '', 's', 'm', 1), ('live', '', 's', 'm', 2),
                ('mute', '', 's', 'm', 3);
            {v0010_charges.SCHEMA}; {v0010_charges.EARLIER_COSTS}
        """)
        assert dict(database.execute("SELECT dollars, at FROM charges")) == {1: 20, 2: 40, 3: 1}


def test_only_a_set_up_that_failed_is_repeated_after_the_upgrade():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"""
            CREATE TABLE processes (id, worktree_id, kind, started_at, ended);
            INSERT INTO processes VALUES ('a', 'done', 'setup', 1, '{{"code": 0}}'),
                ('b', 'broken', 'setup', 1, '{{"code": 1}}'), ('c', 'live', 'setup', 1, NULL),
                ('d', 'never', 'agent', 1, NULL);
            {v0019_setups.SCHEMA}
        """)
        states = dict(database.execute("SELECT worktree_id, state FROM setups"))
    assert states == {"done": "passed", "live": "running"}
