"""A copy on the server of some files in a workspace. Nothing that the workspace says of them is trusted."""

import asyncio
import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from roost.model.errors import refusal_for
from roost.places.steward_link import StewardLink

MOST_FILES = 10_000
_PART = 2**20  # bytes
_OVERLAP = 4096  # bytes that are read again, to tell a file that has grown from one that was written anew
_LONGEST_NAME, _DEEPEST = 255, 12
_A_BLOCK = 4096  # what even an empty file, or a folder, takes


@dataclass(frozen=True)
class Listed:
    path: str
    size: int
    modified: int  # nanoseconds


def acceptable(listing: Iterable[Any], names: Collection[str], room: int) -> list[Listed]:
    """Those that are at or below `names`, in order, for as long as they fit."""
    taken: dict[str, Listed] = {}
    folders: set[str] = set()
    for entry in listing:
        match entry:
            case [str(path), int(size), int(modified)] if size >= 0 and 0 <= modified < 2**62:
                parts = path.split("/")
            case _:
                continue
        if len(parts) > _DEEPEST or not all(map(_is_a_name, parts)):
            continue
        above = {"/".join(parts[:count]) for count in range(1, len(parts))}
        clashes = path in taken or path in folders or any(folder in taken for folder in above)
        cost = max(size, _A_BLOCK) + _A_BLOCK * len(above - folders)
        if not clashes and not {path, *above}.isdisjoint(names) and cost <= room and len(taken) < MOST_FILES:
            taken[path], room = Listed(path, size, modified), room - cost
            folders |= above
    return list(taken.values())


def _is_a_name(part: str) -> bool:
    return part not in ("", ".", "..") and part.isprintable() and len(part.encode()) <= _LONGEST_NAME


class Mirror:
    """It holds only plain files and folders, so no path in it can lead out of it."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._draft = self._folder / ".draft"

    def files(self) -> list[Listed]:
        found = []
        for folder, _, names in os.walk(self._folder):
            for path in (Path(folder, name) for name in names):
                with suppress(FileNotFoundError):
                    name, facts = str(path.relative_to(self._folder)), path.stat()
                    found += [Listed(name, facts.st_size, facts.st_mtime_ns)] * (path != self._draft)
        return found

    async def pull(
        self,
        steward: StewardLink,
        top: str,
        names: Sequence[str],
        room: int,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> None:
        """Make it like what is at or below `names` in `top`. Of a file that grew, only the rest travels."""
        listing = await steward.list_files(top, names, MOST_FILES)
        wanted = await asyncio.to_thread(acceptable, listing, names, room)
        try:
            kept = {each.path: each for each in await asyncio.to_thread(self.files)}
            if (unwanted := kept.keys() - {each.path for each in wanted}) and is_wanted():
                await asyncio.to_thread(self._remove, unwanted)
            for file in wanted:
                if file != kept.get(file.path):
                    await self._fetch(steward, f"{top}/{file.path}", file, kept.get(file.path), is_wanted)
        except OSError as error:
            raise refusal_for(error, str(self._folder)) from error

    async def push(self, steward: StewardLink, top: str) -> None:
        """With their times, so that the next `pull` finds nothing to do."""
        try:
            for file in await asyncio.to_thread(self.files):
                for offset in range(0, max(file.size, 1), _PART):
                    part = await asyncio.to_thread(_read, self._folder / file.path, offset, _PART)
                    await steward.write_part(f"{top}/{file.path}", offset, part, file.modified)
        except OSError as error:
            raise refusal_for(error, str(self._folder)) from error

    async def _fetch(
        self,
        steward: StewardLink,
        source: str,
        file: Listed,
        kept: Listed | None,
        is_wanted: Callable[[], bool],
    ) -> None:
        copy, position = self._folder / file.path, 0
        if kept and kept.size < file.size:
            start = max(kept.size - _OVERLAP, 0)
            theirs = await steward.read_part(source, start, kept.size - start)
            position = kept.size if theirs == await asyncio.to_thread(_read, copy, start, _OVERLAP) else 0
        target = copy if position else self._draft  # the old copy stays until the new one is whole
        while True:
            part = await steward.read_part(source, position, size := min(_PART, file.size - position))
            if len(part) != size or not is_wanted():  # it has shrunk since, which the next listing shows
                return None
            await asyncio.to_thread(_write, target, position, part)
            if (position := position + size) == file.size:
                return await asyncio.to_thread(_finish, target, copy, file.modified)

    def _remove(self, paths: Iterable[str]) -> None:
        for path in map(Path, paths):
            (self._folder / path).unlink(missing_ok=True)
            with suppress(OSError):  # it holds others
                for folder in path.parents[:-1]:
                    (self._folder / folder).rmdir()


def _read(path: Path, offset: int, size: int) -> bytes:
    with path.open("rb") as file:
        return os.pread(file.fileno(), size, offset)


def _write(path: Path, offset: int, part: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as file:
        file.seek(offset)
        file.write(part)
        file.truncate()


def _finish(written: Path, copy: Path, modified: int) -> None:
    os.utime(written, ns=(modified, modified))
    copy.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    written.replace(copy)
