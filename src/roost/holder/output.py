"""A process's output on disk: segments of STDOUT and STDERR frames.

A segment is named by how many bytes the process had printed before it. So a reader can tell what is
missing, whether it was dropped for age or for a full disk, and no room is needed to say so.
"""

import contextlib
import os
from collections.abc import Iterator

from roost.holder import frames

_SEGMENTS = 16  # the limit is spent in this many, so little is dropped at a time
_BATCH = 256 * 1024


class OutputLog:
    def __init__(self, folder: str, limit: int) -> None:
        self._folder = folder
        self._limit = limit
        self._printed = 0
        self._older: list[tuple[str, int]] = []  # path and size, oldest first
        self._file: int | None = None
        self._path = ""
        self._size = 0

    def append(self, kind: int, output: bytes) -> None:
        """Never fails: what the disk won't take becomes a gap."""
        if self._file is None or self._size >= self._limit / _SEGMENTS:
            self._begin_segment()
        self._printed += len(output)
        if not self._write(frames.pack(kind, output)):
            self._begin_segment()

    def _write(self, frame: bytes) -> bool:
        if self._file is None:
            return False
        with contextlib.suppress(OSError):
            if os.write(self._file, frame) == len(frame):
                self._size += len(frame)
                return True
            os.ftruncate(self._file, self._size)
        return False

    def _begin_segment(self) -> None:
        if self._file is not None:
            self._close_segment(self._file)
        self._file, self._size = None, 0
        self._path = segment_path(self._folder, self._printed)
        with contextlib.suppress(OSError):
            self._file = os.open(self._path, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)

    def _close_segment(self, file: int) -> None:
        with contextlib.suppress(OSError):
            os.close(file)
        if self._size:
            self._older.append((self._path, self._size))
        else:
            _remove(self._path)
        room = self._limit - self._limit / _SEGMENTS
        while len(self._older) > 1 and sum(size for _, size in self._older) > room:
            _remove(self._older.pop(0)[0])


def read_output(folder: str) -> Iterator[list[frames.Frame]]:
    """Batches of STDOUT, STDERR and GAP frames, without end. Empty whenever there is no more for now."""
    printed = 0
    current = -1
    while True:
        following = _segment_after(folder, current)
        if following is None:
            yield []
            continue
        current = following
        if current > printed:
            yield [(frames.GAP, b"%d" % (current - printed))]
            printed = current
        for batch in _read_segment(folder, current):
            printed += sum(len(payload) for _, payload in batch)
            yield batch


def _read_segment(folder: str, start: int) -> Iterator[list[frames.Frame]]:
    decoder = frames.Decoder()
    with contextlib.suppress(FileNotFoundError), open(segment_path(folder, start), "rb", buffering=0) as file:
        while True:
            # Asked before the read: once a segment has a successor, nothing is added to it.
            is_complete = _segment_after(folder, start) is not None
            while chunk := file.read(_BATCH):
                # After a power cut, a file can end in zeros.
                if batch := [f for f in decoder.feed(chunk) if f[0] in (frames.STDOUT, frames.STDERR)]:
                    yield batch
            if is_complete:
                return
            if _segment_after(folder, start) is None:
                yield []


def segments(folder: str) -> list[int]:
    """Where each starts, in order."""
    try:
        return sorted(int(name) for name in os.listdir(folder) if name.isdecimal())
    except FileNotFoundError:
        return []


def segment_path(folder: str, start: int) -> str:
    return f"{folder}/{start:016d}"


def _segment_after(folder: str, start: int) -> int | None:
    return next((each for each in segments(folder) if each > start), None)


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)
