"""The journal's file: a line for each entry, holding a CRC-32 in hex, a space, and the entry as JSON.

Readers skip a damaged line, and go on with the next.
"""

from __future__ import annotations

import contextlib
import json
import os
import time
import zlib
from collections.abc import Callable, Iterator

from roost.holder import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ReadAt = Callable[[int, int], bytes]  # like `os.pread`: a size and a position

_BATCH = 256 * 1024
_OPENING = b'{"number":'  # of every entry


class Journal:
    """What the disk has no room for waits in memory, where readers find it all the same."""

    def __init__(self, path: str) -> None:
        self._file = os.open(path, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600)
        self._written = 0
        self._unwritten = bytearray()
        self._count = 0
        self.on_entry: Callable[[str], None] = lambda kind: None

    @property
    def is_written(self) -> bool:
        return not self._unwritten

    def append(self, kind: str, **data: object) -> int:
        """Returns the entry's number."""
        self._count += 1
        self._unwritten += as_line(self._count, time.time(), kind, data)
        self.write_out()
        self.on_entry(kind)
        return self._count

    def write_out(self) -> None:
        with contextlib.suppress(OSError):
            while self._unwritten:
                count = os.write(self._file, self._unwritten)
                self._written += count
                del self._unwritten[:count]

    def sync(self) -> None:
        with contextlib.suppress(OSError):
            os.fsync(self._file)

    def read_at(self, size: int, position: int) -> bytes:
        if position < self._written:
            return os.pread(self._file, min(size, self._written - position), position)
        start = position - self._written
        return bytes(self._unwritten[start : start + size])


def as_line(number: int, at: float, kind: str, data: dict[str, object]) -> bytes:
    entry = {"number": number, "at": at, "kind": kind, "data": data}
    body = json.dumps(entry, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def entry_frames(read_at: ReadAt, after: int) -> Iterator[bytes]:
    """Batches of ENTRY frames. Empty whenever there is nothing more for now; over after the exit."""
    for lines in _lines(read_at):
        bodies = list(filter(None, map(_checked, lines)))
        wanted = [body for body in bodies if _number_of(body) > after] if after else bodies
        if wanted or not lines:
            yield b"".join(frames.pack(frames.ENTRY, body) for body in wanted)
        if bodies and _parsed(bodies[-1]).get("kind") == "exit":
            return


def read_entries(path: str) -> Iterator[dict[str, Any]]:
    with open(path, "rb") as file:
        for line in file:
            if line.endswith(b"\n") and (body := _checked(line[:-1])) and (entry := _parsed(body)):
                yield entry


def number_in(line: bytes) -> int:
    """Of the entry in a line of the file, or 0 if that is damaged."""
    return _number_of(_checked(line.removesuffix(b"\n")) or b"")


def _lines(read_at: ReadAt) -> Iterator[list[bytes]]:
    """Batches of whole lines. Empty whenever there are no more for now."""
    position = 0
    unfinished = bytearray()
    while True:
        chunk = read_at(_BATCH, position)
        position += len(chunk)
        unfinished += chunk
        if chunk and b"\n" not in chunk:
            continue
        end = unfinished.rfind(b"\n") + 1
        lines = bytes(unfinished[:end]).split(b"\n")[:-1]
        del unfinished[:end]
        yield lines


def _checked(line: bytes) -> bytes | None:
    """The entry that ends the line, if it is whole. Damage can take the line break before a good one."""
    start = line.rfind(b" " + _OPENING)  # inside a string, its quotes would be escaped
    body = line[start + 1 :]
    return body if start >= 8 and line[start - 8 : start] == b"%08x" % zlib.crc32(body) else None


def _number_of(body: bytes) -> int:
    """Without parsing the rest, which may be megabytes."""
    digits = body[len(_OPENING) : len(_OPENING) + 20].partition(b",")[0]
    return int(digits) if digits.isdigit() else 0


def _parsed(body: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        entry: dict[str, Any] = json.loads(body)
        if isinstance(entry.get("kind"), str) and isinstance(entry.get("data"), dict):
            return entry
    return {}
