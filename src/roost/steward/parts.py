"""Listing, reading and writing files a part at a time, for the copies that a server keeps."""

import contextlib
import os
import stat
from collections.abc import Iterator, Sequence
from itertools import islice

_MOST_LOOKED_AT = 100_000


def list_files(top: str, names: Sequence[str], most: int) -> list[tuple[str, int, int]]:
    """The plain files at or below `names`, newest first: path from `top`, size, and time in nanoseconds.

    No link is followed, since one could lead to a login.
    """
    top = os.path.realpath(top)
    starts = [path for name in names if os.path.realpath(path := os.path.join(top, name)) == path]
    found = {}
    for path in islice((path for start in starts for path in _at_or_below(start)), _MOST_LOOKED_AT):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            if stat.S_ISREG((facts := os.lstat(path)).st_mode):
                found[path] = (os.path.relpath(path, top), facts.st_size, facts.st_mtime_ns)
    return sorted(found.values(), key=lambda each: -each[2])[:most]


def _at_or_below(start: str) -> Iterator[str]:
    yield start
    for folder, _, names in os.walk(start):
        yield from (os.path.join(folder, name) for name in names)


def read_part(path: str, offset: int, size: int) -> bytes:
    """Empty if the file has gone, or has become anything else."""
    try:
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return os.pread(file.fileno(), size, offset)
    except OSError:
        return b""


def write_part(path: str, offset: int, content: bytes, modified: int) -> None:
    """The file then ends with `content`, and has that time."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW, 0o600), "wb") as file:
        file.seek(offset)
        file.write(content)
        file.truncate()
    os.utime(path, ns=(modified, modified))
