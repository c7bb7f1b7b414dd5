"""The files that differ between two trees, with what each is on either side."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from roost.git.failures import printable
from roost.git.trees import ABSENT, GITLINK
from roost.model.changes import FileChange, FileKind, FileStatus
from roost.model.comments import version_of

_SYMLINK = "120000"
_STATUSES: dict[str, FileStatus] = {"A": "added", "D": "deleted", "R": "renamed"}
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp")


class Entry(NamedTuple):
    """Its paths are git's own, and need not be UTF-8. They are the same unless it was renamed."""

    old_mode: str
    new_mode: str
    old_id: str
    new_id: str
    status: FileStatus
    old_path: str
    path: str
    added: int | None  # lines; None for a binary file, or if they were not counted
    removed: int | None

    @property
    def kind(self) -> FileKind:
        mode = self.old_mode if self.new_mode == ABSENT else self.new_mode
        if mode == GITLINK:
            return "submodule"
        if mode == _SYMLINK:
            return "symlink"
        if self.added is not None:
            return "text"
        return "image" if self.path.lower().endswith(_IMAGES) else "binary"

    @property
    def version(self) -> str:
        return version_of(self.new_mode, None if self.new_mode == ABSENT else self.new_id)

    def for_people(self) -> FileChange:
        old_path = printable(self.old_path) if self.status == "renamed" else None
        return FileChange(printable(self.path), self.status, self.added, self.removed, old_path)


def read_entries(fields: Iterator[str]) -> list[Entry]:
    """From `diff-tree -z --raw`. With `--numstat`, the counts follow all the raw records, in their order."""
    files: list[tuple[str, str, str, str, FileStatus, str, str]] = []
    counts: list[tuple[int | None, int | None]] = []
    for record in fields:
        if record.startswith(":"):
            old_mode, new_mode, old_id, new_id, letters = record[1:].split(" ")
            status, old_path = _STATUSES.get(letters[0], "modified"), next(fields)
            path = next(fields) if status == "renamed" else old_path
            files.append((old_mode, new_mode, old_id, new_id, status, old_path, path))
            continue
        added, removed, path = record.split("\t", 2)
        if not path:  # a rename's two follow
            next(fields), next(fields)
        counts.append((None, None) if added == "-" else (int(added), int(removed)))
    return [Entry(*file, *count) for file, count in zip(files, counts or repeat((None, None)), strict=False)]
