"""A sandbox's steward runs behind the fence too, because git obeys settings that an agent can write."""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from subprocess import PIPE
from typing import Any

from roost.git import folders
from roost.model.errors import refusal_for
from roost.places.sandbox.fence import Entry
from roost.places.sandbox.premises import Premises
from roost.places.sandbox.programs import holds
from roost.places.steward_link import StewardLink
from roost.places.steward_run import ChildSteward
from roost.steward import files

_MOVES = ("discard", "trash", "untrash", "empty_trash")
_OF_RECORDS: dict[str, Callable[..., object]] = {
    "write_new": files.write_new,
    "remove_folder": folders.remove,
}


class _Behind(StewardLink):
    def __init__(self, entry: Callable[[], Entry]) -> None:
        super().__init__(())
        self._entry = entry

    async def _start(self) -> ChildSteward:
        entry = await asyncio.to_thread(self._entry)
        # Not the server's own stderr, which is its log: what has a file open can read and rewrite it.
        errors, theirs = os.pipe()
        threading.Thread(target=_pass_on, args=(errors,), daemon=True).start()
        try:
            process = await asyncio.create_subprocess_exec(
                *entry.argv,
                env=entry.environment,
                stdin=PIPE,
                stdout=PIPE,
                stderr=theirs,
                start_new_session=True,
            )
        finally:
            os.close(theirs)
        return ChildSteward(process)


def _pass_on(errors: int) -> None:
    with open(errors, "rb", buffering=0) as pipe, suppress(OSError):
        while printed := pipe.read(65536):
            os.write(2, printed)


class FencedSteward(_Behind):
    """It leaves when it has had nothing to watch or do for a while."""

    def __init__(
        self, premises: Premises, records: str, entry: Callable[[bool], Entry], linger: Callable[[], float]
    ) -> None:
        """`entry` is told whether the steward is to move a checkout."""
        super().__init__(lambda: entry(False))
        self._premises, self._records, self._linger = premises, records, linger
        self._for_moving = lambda: entry(True)
        self._started_for = premises.state()
        self._busy = 0
        self._leaving: asyncio.Task[None] | None = None

    async def is_folder(self, path: str) -> bool:
        if path == self._premises.worktree:  # inside, a deleted one is still a mount point
            return self._premises.has_worktree
        return await super().is_folder(path)

    async def unwatch(self, path: str, key: str = "") -> None:
        await super().unwatch(path, key)
        self._leave_later()

    async def close(self) -> None:
        if self._leaving:
            self._leaving.cancel()
        await super().close()

    async def _ask(self, operation: str, *arguments: object, repeatable: bool = True) -> Any:
        if operation in _OF_RECORDS and self._is_of_a_record(path := str(arguments[0])):
            try:
                return await asyncio.to_thread(_OF_RECORDS[operation], path, *arguments[1:])
            except OSError as error:
                raise refusal_for(error, path) from error
        is_first = operation in ("create", "bring_back") and not self._premises.has_worktree
        if operation in _MOVES or is_first:
            return await self._move(operation, arguments)
        self._busy += 1
        try:
            if self._started_for != (state := self._premises.state()):
                self._started_for = state
                await self.dismiss()
            return await super()._ask(operation, *arguments, repeatable=repeatable)
        finally:
            self._busy -= 1
            self._leave_later()

    def _is_of_a_record(self, path: str) -> bool:
        """Those stay outside."""
        return holds(self._records, os.path.normpath(path))

    async def _move(self, operation: str, arguments: tuple[object, ...]) -> Any:
        mover = _Behind(self._for_moving)
        try:
            return await mover._ask(operation, *arguments)
        finally:
            await mover.close()
            self._premises.keep_git_file()

    def _leave_later(self) -> None:
        async def leave() -> None:
            await asyncio.sleep(self._linger())
            if not self._busy and not self._watches:
                await asyncio.shield(self.dismiss())

        if self._leaving:
            self._leaving.cancel()
        if not self._closed:
            self._leaving = asyncio.create_task(leave())

    async def dismiss(self) -> None:
        async with self._starting:
            if self._steward and self._steward.alive:
                await self._steward.close()
