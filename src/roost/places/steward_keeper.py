"""Keeping a steward running, and its watches with it."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from subprocess import PIPE
from typing import Any

from roost.model.errors import Refusal, Unreachable
from roost.places.steward_run import ChildSteward, Lost, StewardProcess, StewardRun

_LONGEST_PAUSE_SECONDS = 30  # between tries at a steward that keeps dying


@dataclass(frozen=True)
class _Watch:
    listeners: dict[str, Callable[[], None]]
    settle: float
    longest: float


class StewardKeeper:
    """Starts its steward when first asked, and again if it dies. Any number of requests can be under way."""

    def __init__(self, argv: Sequence[str]) -> None:
        self._argv = argv
        self._steward: StewardRun | None = None
        self._starting = asyncio.Lock()
        self._watches: dict[str, _Watch] = {}
        self._rewatching: asyncio.Task[None] | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._steward.pid if self._steward and self._steward.alive else None

    async def watch(
        self, path: str, on_change: Callable[[], None], *, settle: float, longest: float, key: str = ""
    ) -> None:
        """Call `on_change` whenever the checkout may have changed. It replaces one with the same `key`."""
        others = self._watches[path].listeners if path in self._watches else {}
        self._watches[path] = _Watch({**others, key: on_change}, settle, longest)
        await self._ask("watch", path, settle, longest)

    async def unwatch(self, path: str, key: str = "") -> None:
        if watch := self._watches.get(path):
            watch.listeners.pop(key, None)
            if watch.listeners:
                return
        if self._watches.pop(path, None) and self._steward:
            with contextlib.suppress(Lost):
                await self._steward.ask("unwatch", [path])

    async def close(self) -> None:
        self._closed = True
        self._watches.clear()
        async with self._starting:
            if self._rewatching:
                self._rewatching.cancel()
            if self._steward:
                await self._steward.close()

    async def _ask(self, operation: str, *arguments: object, repeatable: bool = True) -> Any:
        try:
            if repeatable:
                with contextlib.suppress(Lost):
                    return await (await self._running()).ask(operation, arguments)
            return await (await self._running()).ask(operation, arguments)
        except Lost as lost:
            raise Unreachable(
                f"The steward, which does roost's work in a workspace, {lost}.",
                hint="Try again. If it keeps happening, the server's log says why.",
            ) from None

    async def _running(self) -> StewardRun:
        async with self._starting:
            if self._closed:
                raise Lost("has been shut down")
            if not (self._steward and self._steward.alive):
                try:
                    process = await self._start()
                except OSError as error:
                    raise Lost(f"did not start: {error}") from error
                self._steward = StewardRun(process, self._on_change, self._on_end)
            return self._steward

    async def _start(self) -> StewardProcess:
        return ChildSteward(
            await asyncio.create_subprocess_exec(*self._argv, stdin=PIPE, stdout=PIPE, start_new_session=True)
        )

    def _on_change(self, path: str) -> None:
        if watch := self._watches.get(path):
            for listener in watch.listeners.values():
                asyncio.get_running_loop().call_soon(listener)  # its errors are not the link's

    def _on_end(self) -> None:
        if self._watches and (self._rewatching is None or self._rewatching.done()):
            self._rewatching = asyncio.create_task(self._watch_again())

    async def _watch_again(self) -> None:
        pause = 0.05
        while self._watches:
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            with contextlib.suppress(Lost, Refusal):
                steward = await self._running()
                for path in list(self._watches):
                    if watch := self._watches.get(path):
                        await steward.ask("watch", [path, watch.settle, watch.longest])
                        self._on_change(path)  # nobody was looking for a moment
                if steward.alive:
                    return
