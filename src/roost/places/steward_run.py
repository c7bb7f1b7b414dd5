"""One run of the steward's process, and the requests that it still has to answer."""

import asyncio
import contextlib
import itertools
import math
import os
import signal
from collections.abc import Callable, Sequence
from typing import Any, Protocol

from roost.model.errors import Refusal
from roost.steward import protocol
from roost.steward.protocol import Message

_LEAVING_SECONDS = 5


class Lost(Exception):
    """The steward did not start, or ended before it answered."""


class StewardProcess(Protocol):
    @property
    def pid(self) -> int | None:
        """None if it is on another machine."""

    @property
    def requests(self) -> asyncio.StreamWriter: ...

    @property
    def answers(self) -> asyncio.StreamReader: ...

    @property
    def largest_answer(self) -> float:
        """In bytes. It is hung up on for a larger one."""

    def signal(self, number: int) -> None:
        """To it and to the programs that it has started."""

    async def ending(self) -> str:
        """Waits for it. The words follow "The steward"."""


class ChildSteward:
    largest_answer = math.inf

    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin
        assert process.stdout
        self._process, self.pid = process, process.pid
        self.requests, self.answers = process.stdin, process.stdout

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    async def ending(self) -> str:
        return f"ended with status {await self._process.wait()}"


class StewardRun:
    def __init__(
        self, process: StewardProcess, on_change: Callable[[str], None], on_end: Callable[[], None]
    ) -> None:
        self.pid = process.pid
        self.alive = True
        self._process, self._requests, self._answers = process, process.requests, process.answers
        self._ending = ""
        self._on_change, self._on_end = on_change, on_end
        self._numbers = itertools.count()
        self._awaited: dict[int, asyncio.Future[Message | None]] = {}
        self._listening = asyncio.create_task(self._listen())

    async def ask(self, operation: str, arguments: Sequence[object]) -> Any:
        answer = None
        if self.alive:
            number = next(self._numbers)
            self._awaited[number] = asyncio.get_running_loop().create_future()
            try:
                self._requests.write(
                    protocol.encode({"id": number, "operation": operation, "arguments": arguments})
                )
                answer = await self._awaited[number]
            finally:
                del self._awaited[number]
        if answer is None:
            raise Lost(self._ending)
        if "refusal" in answer:
            raise Refusal.from_a_workspace(answer["refusal"])
        return answer["result"]

    async def close(self) -> None:
        self._requests.close()
        await asyncio.wait([self._listening], timeout=_LEAVING_SECONDS)
        if self.alive:
            self._process.signal(signal.SIGKILL)
            await asyncio.wait([self._listening], timeout=_LEAVING_SECONDS)

    async def _listen(self) -> None:
        with contextlib.suppress(EOFError, OSError, ValueError, KeyError, TypeError, RecursionError):
            while True:
                sizes = protocol.SIZES.unpack(await self._answers.readexactly(protocol.SIZES.size))
                if sum(sizes) > self._process.largest_answer:
                    self._ending = f"sent {sum(sizes) // 2**20:,} MB at once, which is more than roost takes"
                    break
                message = protocol.decode(*[await self._answers.readexactly(size) for size in sizes])
                if "changed" in message:
                    self._on_change(message["changed"])
                elif (awaited := self._awaited.get(message["id"])) and not awaited.done():
                    awaited.set_result(message)
        self._requests.close()
        self._process.signal(signal.SIGTERM)  # a git that it left behind must not work on beside the repeat
        self._ending = self._ending or await self._process.ending()
        self.alive = False
        for awaited in self._awaited.values():
            if not awaited.done():
                awaited.set_result(None)
        self._on_end()
