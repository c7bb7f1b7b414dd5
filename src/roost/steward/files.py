"""Reading and writing files for the server."""

import contextlib
import glob
import os
import tempfile
from collections import deque
from collections.abc import Mapping, Sequence

_MOST_BYTES = 64 << 20
_A_BATCH_OF_LINES = 2 << 20
_MOST_PATHS = 50_000


def read(path: str) -> str | None:
    """None if there is nothing to read. That goes for a pipe or a device too, which might never end."""
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
            return None
        with open(path, "rb") as file:
            return file.read().decode(errors="replace")
    except OSError:
        return None


def read_start(path: str, size: int) -> bytes | None:
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(size)
    except (OSError, ValueError):
        pass
    return None


def paths_under(folder: str) -> list[str]:
    """Of its files, relative to it, the shallowest first. Hidden folders are left out."""
    found: list[str] = []
    waiting = deque([""])
    while waiting and len(found) + len(waiting) < _MOST_PATHS:
        within = waiting.popleft()
        with contextlib.suppress(OSError), os.scandir(os.path.join(folder, within)) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    found.append(within + entry.name)
                elif not entry.name.startswith("."):
                    waiting.append(f"{within}{entry.name}/")
    return found


def write_new(path: str, content: bytes) -> None:
    """Whole or not at all, and never over another file. A repeat changes nothing."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=os.path.dirname(path), prefix=".") as draft:
        draft.write(content)
        draft.flush()
        try:
            os.link(draft.name, path)
        except FileExistsError:
            if read_start(path, len(content) + 1) != content:
                raise


def new_lines(patterns: Sequence[str], offsets: Mapping[str, int]) -> list[tuple[str, int, bytes]]:
    """For each matching file that has grown: its path, its next offset, and a batch of whole lines."""
    found = []
    for path in sorted({path for pattern in patterns for path in _matching(pattern)}):
        try:
            size, offset = os.path.getsize(path), offsets.get(path, 0)
            if size == offset or not os.path.isfile(path):
                continue
            with open(path, "rb") as file:
                offset = file.seek(offset if offset < size else 0)  # a shorter file was written anew
                text = file.read(_A_BATCH_OF_LINES) + file.readline(_MOST_BYTES)
        except OSError:
            continue
        if lines := text[: text.rfind(b"\n") + 1] or (text if len(text) > _MOST_BYTES else b""):
            found.append((path, offset + len(lines), lines))
    return found


def _matching(pattern: str) -> list[str]:
    try:
        return glob.glob(pattern, recursive=True)
    except ValueError:  # a hook named something that is no path, which must not hide the others
        return []
