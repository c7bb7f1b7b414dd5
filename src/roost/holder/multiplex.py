"""Many sockets over one stream of bytes. One end calls, and the other answers each call with a socket.

Each direction of each socket has a window, so one that nobody reads holds up no other, and an end keeps
only so much of what the other sends. An end that breaks the rules, or falls silent, is hung up on.
"""

import asyncio
import contextlib
import itertools
import json
import socket
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeAlias

from roost.holder import frames

# A frame's payload starts with the number of its channel.
PING, CALL, ACCEPT, DECLINE, DATA, ROOM, END, ENOUGH = b"pcaxdrez"
WINDOW = 2**19  # bytes
_NUMBER_SIZE = 4
_LARGEST_PIECE = 2**16
_PINGS_IN_A_PATIENCE = 4

Answerer: TypeAlias = Callable[[Any], Awaitable[socket.socket]]


class Declined(Exception):
    """The answering end has no socket for that call. The text says why."""


class Multiplexer:
    def __init__(
        self,
        send: Callable[[bytes], Awaitable[None]],
        answer: Answerer | None = None,
        on_word: Callable[[], None] = lambda: None,
    ) -> None:
        """`send` raises `OSError` once the stream has broken. Only the answering end has an `answer`."""
        self._send, self._answer = send, answer
        self._sending = asyncio.Lock()
        self._numbers = itertools.count(1)
        self._channels: dict[int, _Channel] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._on_word = on_word
        self._has_ended = False

    async def run(self, receive: Callable[[], Awaitable[bytes]], patience: float) -> str:
        """Until `receive` gives nothing, or takes `patience` seconds. Closes every socket, and says why."""
        decoder = frames.Decoder(_NUMBER_SIZE + _LARGEST_PIECE)
        self._beside(self._keep_pinging(patience / _PINGS_IN_A_PATIENCE))
        try:
            while True:
                async with asyncio.timeout(patience):
                    if not (chunk := await receive()):
                        return "it ended"
                for kind, payload in decoder.feed(chunk):
                    self._take(kind, int.from_bytes(payload[:_NUMBER_SIZE]), payload[_NUMBER_SIZE:])
                    self._on_word()
                await asyncio.sleep(0)  # an end that never pauses must not have the loop to itself
        except TimeoutError:
            return f"it was silent for {patience:g} s"
        except (OSError, ValueError) as error:
            return str(error)
        finally:
            self._has_ended = True
            for task in self._tasks:
                task.cancel()
            await asyncio.gather(*self._tasks, return_exceptions=True)

    async def call(self, request: object) -> socket.socket:
        """Raises `Declined`, or `ConnectionError` if the stream has ended."""
        if self._has_ended:
            raise ConnectionResetError("it ended")
        number = next(self._numbers)
        channel = self._open(number)
        ours, theirs = socket.socketpair()

        async def carry() -> None:
            await channel.say(CALL, json.dumps(request).encode())
            await asyncio.shield(channel.verdict)
            if channel.verdict.result() is None:
                await channel.carry(ours)

        task = self._beside(carry(), number)
        task.add_done_callback(lambda _: ours.close())
        try:
            either: list[asyncio.Future[Any]] = [channel.verdict, task]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not channel.verdict.done():
                raise ConnectionResetError("it ended")
            if (why := channel.verdict.result()) is not None:
                raise Declined(why)
        except BaseException:
            theirs.close()
            raise
        return theirs

    def _take(self, kind: int, number: int, data: bytes) -> None:
        if kind == CALL:
            if not self._answer or number in self._channels:
                raise ValueError("it called out of turn")
            self._beside(self._serve(self._open(number), self._answer, json.loads(data)), number)
        elif channel := self._channels.get(number):
            channel.take(kind, data)

    async def _serve(self, channel: "_Channel", answer: Answerer, request: object) -> None:
        try:
            connection = await answer(request)
        except Declined as declined:
            await channel.say(DECLINE, str(declined).encode(errors="replace")[:_LARGEST_PIECE])
            return
        with connection:
            await channel.say(ACCEPT, b"")
            await channel.carry(connection)

    def _open(self, number: int) -> "_Channel":
        self._channels[number] = _Channel(lambda kind, data: self._say(kind, number, data))
        return self._channels[number]

    async def _say(self, kind: int, number: int, data: bytes) -> None:
        async with self._sending:
            with contextlib.suppress(OSError):  # `run` finds that out too, and ends everything
                await self._send(frames.pack(kind, number.to_bytes(_NUMBER_SIZE) + data))

    async def _keep_pinging(self, pause: float) -> None:
        while True:
            await self._say(PING, 0, b"")
            await asyncio.sleep(pause)

    def _beside(self, work: Coroutine[Any, Any, None], number: int = 0) -> asyncio.Task[None]:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)
        task.add_done_callback(lambda _: self._channels.pop(number, None))
        return task


class _Channel:
    """Its two directions end apart, so a program's last words arrive though it takes no more input."""

    def __init__(self, say: Callable[[int, bytes], Awaitable[None]]) -> None:
        self.say = say
        self.verdict: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
        self._room = WINDOW  # at the other end
        self._has_room = asyncio.Event()
        self._arrived = bytearray()  # until it has been passed on
        self._has_news = asyncio.Event()
        self._is_complete = False
        self._is_unwanted = asyncio.Event()

    def take(self, kind: int, data: bytes) -> None:
        if kind == DATA:
            self._arrived += data
            self._has_news.set()
        elif kind == ROOM:
            self._room += int.from_bytes(data)
            self._has_room.set()
        elif kind == END:
            self._is_complete = True
            self._has_news.set()
        elif kind == ENOUGH:
            self._is_unwanted.set()
        elif kind in (ACCEPT, DECLINE) and not self.verdict.done():
            self.verdict.set_result(None if kind == ACCEPT else data.decode(errors="replace"))
        if max(len(self._arrived), self._room) > WINDOW:
            raise ValueError("it overran its window")

    async def carry(self, connection: socket.socket) -> None:
        connection.setblocking(False)
        async with asyncio.TaskGroup() as group:
            group.create_task(self._inward(connection))
            outward = group.create_task(self._outward(connection))
            unwanted = group.create_task(self._is_unwanted.wait())
            await asyncio.wait([outward, unwanted], return_when=asyncio.FIRST_COMPLETED)
            outward.cancel()
            unwanted.cancel()

    async def _outward(self, connection: socket.socket) -> None:
        receive = asyncio.get_running_loop().sock_recv
        with contextlib.suppress(OSError):
            while data := await receive(connection, min(await self._some_room(), _LARGEST_PIECE)):
                self._room -= len(data)
                await self.say(DATA, data)
        await self.say(END, b"")

    async def _some_room(self) -> int:
        while not self._room:
            self._has_room.clear()
            await self._has_room.wait()
        return self._room

    async def _inward(self, connection: socket.socket) -> None:
        passed_on = 0
        try:
            while data := await self._some_data():
                await asyncio.get_running_loop().sock_sendall(connection, data)
                del self._arrived[: len(data)]
                if (passed_on := passed_on + len(data)) >= WINDOW // 4:
                    await self.say(ROOM, passed_on.to_bytes(4))
                    passed_on = 0
            connection.shutdown(socket.SHUT_WR)
        except OSError:
            await self.say(ENOUGH, b"")

    async def _some_data(self) -> bytes:
        while not self._arrived and not self._is_complete:
            self._has_news.clear()
            await self._has_news.wait()
        return bytes(self._arrived)
