"""Adding up the sizes of folders in a bounded time."""

import os
import stat
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

_ENTRIES_IN_A_TURN = 200


@dataclass
class Size:
    bytes: int = 0
    is_whole: bool = False  # or time ran out, and there is more


def measure(groups: Sequence[Sequence[str]], seconds: float) -> dict[str, Size]:
    """By path. The groups take turns, as do the paths of each, so a huge one keeps no other from its count.

    No link is followed, and a file with several names counts once.
    """
    deadline, linked = time.monotonic() + seconds, set[tuple[int, int]]()
    sizes = {path: Size() for group in groups for path in group}
    walks = [_in_turns([_walk(path, sizes[path], linked) for path in group]) for group in groups]
    for _ in _in_turns(walks):
        if time.monotonic() >= deadline:
            break
    return sizes


def _in_turns(walks: Sequence[Iterator[bool]]) -> Iterator[bool]:
    waiting = deque(walks)
    while waiting:
        if next(walk := waiting.popleft(), False):
            waiting.append(walk)
            yield True


def _walk(top: str, size: Size, linked: set[tuple[int, int]]) -> Iterator[bool]:
    """It has no folder open while it waits for its turn: there may be more walks than descriptors."""
    pending, count = [top], 0
    while pending:
        with suppress(OSError):  # it has just gone, or is another user's
            status = os.lstat(path := pending.pop())
            if (file := (status.st_dev, status.st_ino)) not in linked:
                size.bytes += status.st_blocks * 512
            if stat.S_ISDIR(status.st_mode):
                pending += (f"{path}/{name}" for name in os.listdir(path))
            elif status.st_nlink > 1:
                linked.add(file)
        if (count := count + 1) % _ENTRIES_IN_A_TURN == 0:
            yield True
    size.is_whole = True
