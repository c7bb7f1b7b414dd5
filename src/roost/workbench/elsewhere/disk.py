"""Reading the harnesses' own records, which may be damaged, half written or huge. It all blocks."""

import glob
import os
import sqlite3
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, suppress
from typing import Any
from urllib.parse import quote

import psutil

from roost.agents.archives import File
from roost.agents.documents import Document, parse_json
from roost.model.elsewhere_settings import DATABASE_TIMEOUT, HISTORY_MB
from roost.model.setting_types import Settings

_HEAD, _TAIL = 2**20, 2**16  # bytes; Codex writes some 80,000 before the first message
_CLOCK_SLACK = 5  # seconds by which the kernel's time for a process's start may be off


class UsersDisk:
    def __init__(self, environment: Mapping[str, str], settings: Settings) -> None:
        self.environment = environment
        self.has_cut = False  # whether `lines` or `rows` has left anything out
        self.read_at = time.time()
        self._most = int(settings[HISTORY_MB] * 2**20)
        self._patience = settings[DATABASE_TIMEOUT]
        self._open_files: dict[str, set[str]] = {}

    def files(self, folder: str, pattern: str) -> list[File]:
        found = []
        is_a_path = os.path.isabs(folder) and "\0" not in folder
        for path in glob.iglob(f"{glob.escape(folder)}/{pattern}") if is_a_path else ():
            with suppress(OSError):
                if stat.S_ISREG((about := os.stat(path)).st_mode):
                    found.append(File(path, about.st_mtime, about.st_size > _HEAD))
        return found

    def document(self, path: str) -> Document:
        return parse_json(b"".join(_lines_of(path, _HEAD)).decode(errors="replace")) or {}

    def head(self, path: str) -> Iterator[Document]:
        return _documents(_lines_of(path, _HEAD))

    def tail(self, path: str) -> Iterator[Document]:
        return _documents(_lines_of(path, _TAIL, from_end=True))

    def lines(self, path: str) -> Iterator[Document]:
        with suppress(OSError):
            self.has_cut |= os.path.getsize(path) > self._most
        return _documents(_lines_of(path, self._most, from_end=True))

    def rows(self, database: str, query: str, *values: object) -> list[tuple[Any, ...]]:
        if not os.path.isabs(database) or not os.path.isfile(database):
            return []
        # Even to read, SQLite would make a write-ahead log. With none there, nobody is writing.
        how = "mode=ro" if os.path.exists(f"{os.path.realpath(database)}-wal") else "immutable=1"
        address, deadline = f"file:{quote(os.fsencode(database))}?{how}", time.monotonic() + self._patience
        found, room = [], self._most
        with suppress(sqlite3.Error), closing(sqlite3.connect(address, self._patience, uri=True)) as db:
            db.text_factory = lambda text: text.decode(errors="replace")
            db.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
            for row in db.execute(query, values):
                found.append(row)
                if (room := room - sum(len(value) for value in row if isinstance(value, str))) < 0:
                    self.has_cut = True
                    break
        return found

    def is_running(self, pid: int, since: float) -> bool:
        try:
            process = psutil.Process(pid)
            is_the_same = process.create_time() < since + _CLOCK_SLACK
            return bool(is_the_same and process.status() != psutil.STATUS_ZOMBIE)
        except (psutil.Error, OverflowError):
            return False

    def is_open(self, path: str, program: str) -> bool:
        if program not in self._open_files:
            paths = self._open_files.setdefault(program, set())
            for pid in psutil.pids():
                with suppress(psutil.Error, OSError):
                    if program in (process := psutil.Process(pid)).name().lower():
                        paths.update(file.path for file in process.open_files())
        return os.path.realpath(path) in self._open_files[program]


def _lines_of(path: str, most: int, *, from_end: bool = False) -> Iterator[bytes]:
    """Those within `most` bytes. The first or the last may be a part of one."""
    # Without O_NONBLOCK, a named pipe in the file's place would never open.
    with (
        suppress(OSError, ValueError),
        open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file,
    ):
        if from_end:
            file.seek(max(os.fstat(file.fileno()).st_size - most, 0))
        while line := file.readline(most):
            most -= len(line)
            yield line


def _documents(lines: Iterator[bytes]) -> Iterator[Document]:
    objects = (line for line in lines if line.startswith((b"{", b"\xef\xbb\xbf{")))
    return filter(None, (parse_json(line.decode(errors="replace")) for line in objects))
