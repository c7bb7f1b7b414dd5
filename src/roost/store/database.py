"""The database: a reader for each thread, one writer at a time, and word of each commit."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import TypeVar

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import DBAPIError

from roost.model.errors import Refusal, disk_full
from roost.store import schema
from roost.store.queries import Queries
from roost.store.rows import remembering_answers

_Found = TypeVar("_Found")
_LARGEST_IDLE_LOG = 16 * 2**20  # or the write-ahead log stays as large as its largest burst


class Store:
    """Statements run on the event loop, since they take microseconds. Only a commit waits for the disk."""

    def __init__(self, path: str) -> None:
        self._path = path
        if not Path(path).exists():
            Path(path).touch(mode=0o600)  # it holds prompts; SQLite gives its side files the same mode
        schema.require_known(path)
        self._engine = create_engine(
            URL.create("sqlite", database=path),
            isolation_level="AUTOCOMMIT",
            max_overflow=-1,
            connect_args={"check_same_thread": False},
        )
        self._readers: dict[int, Connection] = {}  # by thread
        try:
            self._writer = self._engine.connect()
            schema.upgrade(self._writer, path)
            for pragma in (
                "journal_mode = WAL",
                f"journal_size_limit = {_LARGEST_IDLE_LOG}",
                "synchronous = FULL",
                "foreign_keys = ON",
                "secure_delete = ON",
            ):
                self._writer.exec_driver_sql(f"PRAGMA {pragma}")
            self._reader()
        except DBAPIError as error:
            raise self._refusal(error) or error from None
        self.read = Queries(self._reader)
        self._turn = asyncio.Lock()
        self._committed = asyncio.Event()
        self._written = asyncio.Event()

    @asynccontextmanager
    async def write(self, *, quietly: bool = False) -> AsyncIterator[Queries]:
        """A transaction, so a change and its event commit together. Don't await inside it.

        One that changes only a transcript does so `quietly`: it comes many times a second.
        """
        async with self._turn:
            try:
                self._writer.exec_driver_sql("BEGIN IMMEDIATE")
                yield Queries(lambda: self._writer)
                await self._in_a_thread("COMMIT")
            except DBAPIError as error:
                raise self._refusal(error) or error from None
            finally:
                if self._driver.in_transaction:
                    self._driver.rollback()
                self.wake(quietly=quietly)

    async def _in_a_thread(self, statement: str) -> None:
        work = asyncio.ensure_future(
            asyncio.to_thread(lambda: self._writer.exec_driver_sql(statement).close())
        )
        try:
            await asyncio.shield(work)
        except asyncio.CancelledError:
            await work  # the connection is that thread's until it is done
            raise

    async def erase_deleted(self) -> None:
        """What was deleted is overwritten in the database, but stays in its write-ahead log until this."""
        async with self._turn:
            await self._in_a_thread("PRAGMA wal_checkpoint(TRUNCATE)")

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads inside it see one state, though a commit may land from its thread. Don't await inside it."""
        reader = self._reader()
        reader.exec_driver_sql("BEGIN")
        try:
            with remembering_answers(reader):
                yield
        finally:
            reader.exec_driver_sql("ROLLBACK")

    async def read_apart(self, work: Callable[[Queries], _Found]) -> _Found:
        """For reads that add up whole tables: one snapshot, in a thread."""

        def run() -> _Found:
            with self.snapshot():
                return work(self.read)

        return await asyncio.to_thread(run)

    def next_commit(self) -> asyncio.Event:
        """Take this before reading, and wait on it afterwards: then no commit slips between."""
        return self._committed

    def next_write(self) -> asyncio.Event:
        """The same, for quiet commits too."""
        return self._written

    def wake(self, *, quietly: bool = False) -> None:
        self._written.set()
        self._written = asyncio.Event()
        if not quietly:
            self._committed.set()
            self._committed = asyncio.Event()

    async def close(self) -> None:
        async with self._turn:
            for reader in list(self._readers.values()):
                reader.close()
            self._writer.close()
            self._engine.dispose()

    def _reader(self) -> Connection:
        """If threads shared one, the others would miss every commit while one is in the middle of a read."""
        thread = threading.get_ident()
        if thread not in self._readers:
            reader = self._engine.connect()
            reader.exec_driver_sql("PRAGMA query_only = ON")
            self._readers[thread] = reader
        return self._readers[thread]

    @property
    def _driver(self) -> sqlite3.Connection:
        driver = self._writer.connection.driver_connection
        assert isinstance(driver, sqlite3.Connection)
        return driver

    def _refusal(self, error: DBAPIError) -> Refusal | None:
        """Word the failures that are the machine's; the rest are roost's own faults."""
        name = getattr(error.orig, "sqlite_errorname", "")
        if name in ("SQLITE_FULL", "SQLITE_IOERR_SHMSIZE"):
            return disk_full(self._path)
        if name.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_BUSY")):
            return Refusal(
                f"Can't write {self._path}: {error.orig}.",
                hint="Check that its disk has room and that no other program holds it.",
            )
        if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            return Refusal(
                f"{self._path} is damaged: {error.orig}.",
                hint="Put a backup in its place, or move it aside to start afresh. No worktree is affected.",
            )
        return None
