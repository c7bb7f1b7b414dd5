"""File work that a crash can interrupt anywhere."""

import contextlib
import fcntl
import json
import os
import shutil
import stat
from collections.abc import Iterator
from typing import Any

from roost.git.trees import folders_above
from roost.model.errors import refusal_for


def remove(path: str) -> None:
    """Delete whatever is at `path`, if anything. Links are not followed."""
    if os.path.islink(path) or not os.path.isdir(path):
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(path)
        return
    shutil.rmtree(path, ignore_errors=True)
    if os.path.lexists(path):  # some tools, such as Go, make their folders read-only
        os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            remove(os.path.join(path, name))
        os.rmdir(path)


def write_whole(path: str, content: bytes, mode: int = 0o666) -> None:
    """A reader finds the old content or the new, never a part."""
    os.makedirs(os.path.dirname(path), exist_ok=True)
    draft = os.path.join(os.path.dirname(path), ".roost-draft")
    remove(draft)
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        remove(draft)
        raise refusal_for(OSError(error.errno, error.strerror), path) from error


def write_json(path: str, value: object) -> None:
    write_whole(path, json.dumps(value).encode())


def read_json(path: str) -> dict[str, Any]:
    """Empty if the file is missing or damaged."""
    try:
        found = json.loads(read_text(path))
    except ValueError:
        return {}
    return found if isinstance(found, dict) else {}


def read_text(path: str) -> str:
    """Without its last newline; empty if there is no such file."""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read()).removesuffix("\n")
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
        return ""


def obstacle_above(top: str, path: str) -> str | None:
    """The file or link that stands where `path` needs a folder."""
    for folder in folders_above(path):
        try:
            if not stat.S_ISDIR(os.lstat(os.path.join(top, folder)).st_mode):
                return folder
        except FileNotFoundError:
            break
    return None


@contextlib.contextmanager
def exclusive(folder: str) -> Iterator[None]:
    """Take turns with roost's other threads and processes. git never sees this lock, and none goes stale."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):  # NFS can't lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)
