"""The server's side of a holder's protocol."""

import contextlib
import json
from asyncio import StreamReader, StreamWriter
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable

from roost.holder import frames, protocol
from roost.holder.protocol import HolderLost, MovedOn, NeverStarted
from roost.model.errors import Refusal, Unreachable
from roost.model.intents import Delivery, Keys, Post, Reply, Write
from roost.model.journal import Entry, entry_in
from roost.model.processes import Revival
from roost.model.usage import Finding

__all__ = ["HolderLink", "HolderLost", "MovedOn", "NeverStarted"]

# Connections in a row that may break with nothing gained. Dialling again finds the holder or its record.
_ATTEMPTS = 5
# Room for the largest request as JSON, in which a byte can take six. A holder in a pod could claim any size.
_LARGEST_FRAME = 7 * frames.LARGEST_REQUEST


class _Call:
    """One connection."""

    def __init__(self, reader: StreamReader, writer: StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._decoder = frames.Decoder(_LARGEST_FRAME)

    def say(self, frame: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(frame)

    def hang_up(self) -> None:
        self._writer.close()

    async def flush(self) -> None:
        with contextlib.suppress(ConnectionError):
            await self._writer.drain()

    async def hear(self) -> list[frames.Frame]:
        """The next frames; none if the connection has ended."""
        with contextlib.suppress(ConnectionError):
            while chunk := await self._reader.read(2**18):
                if received := self._decoder.feed(chunk):
                    return received
        return []


class HolderLink:
    """Every request is safe to repeat, and is repeated if its connection breaks."""

    def __init__(self, dial: Callable[[], Awaitable[tuple[StreamReader, StreamWriter]]]) -> None:
        self._dial = dial
        self._following: set[_Call] = set()
        self._has_left = False

    async def journal(self, after: int, revival: Revival | None) -> AsyncGenerator[list[Entry], None]:
        """Batches of the entries numbered above `after`, up to and with the exit.

        An empty batch says that nothing more has happened so far.
        Raises `HolderLost` after the last entry of a journal that has no exit, or `NeverStarted`.
        """
        failures, ends_badly = 0, False
        while failures < _ATTEMPTS:
            failures += 1
            async with self._follow(after, revival) as call:
                while received := await call.hear():
                    read = [entry_in(body) for kind, body in received if kind == frames.ENTRY]
                    ends_badly = read[-1] is None if read else ends_badly
                    if entries := list(filter(None, read)):
                        after, failures = entries[-1].number, 0
                        try:
                            yield entries
                        finally:
                            # Only now: a server that dies before it has stored the exit is still needed.
                            if entries[-1].kind == "exit":
                                call.say(frames.pack(frames.LEAVE))
                        if entries[-1].kind == "exit":
                            return
                    if any(kind == frames.READY for kind, _ in received):
                        yield []
                    if _reply_among(received) is not None:
                        if ends_badly:  # with an exit that can't be read
                            raise protocol.holder_lost()
                        return
        raise _keeps_breaking()

    async def take_leave(self) -> None:
        """The server stops on purpose: the holder is not to revive it."""
        self._has_left = True
        for call in list(self._following):
            call.say(frames.pack(frames.LEAVE))
            await call.flush()

    def hang_up(self) -> None:
        """On a journal whose connection may be dead without knowing it. Its follower dials again."""
        for call in self._following:
            call.hang_up()

    async def output(self, *, follow: bool) -> AsyncGenerator[bytes, None]:
        """All that is kept, from the start, with a line in place of what is not."""
        given = 0  # how much of what the process printed, kept or not
        for _ in range(_ATTEMPTS):
            position = 0
            async with self._call() as call:
                call.say(protocol.opening(protocol.OUTPUT, follow=follow))
                while received := await call.hear():
                    output, position = _output_after(given, received, position)
                    given = max(given, position)
                    if output:
                        yield output
                    if _reply_among(received) is not None:
                        return
        raise _keeps_breaking()

    async def screen(self, *, styled: bool = False) -> str:
        """The screen now, or the last one of a process that has ended. On pipes, the last lines.

        Only a running holder with an emulator has styles.
        """
        return (await self._ask(protocol.SCREEN, styled=styled)).decode()

    async def send(self, id: str, text: str) -> None:  # noqa: A002 - the journal's word for it
        """Type `text`, unless something with this id was typed before."""
        await self._ask(protocol.SEND, id=id, text=text)

    async def answer(self, request: int, text: str) -> None:
        """Answer the `hook` or `call` entry with that number. Raises `MovedOn` if nobody waits any more."""
        await self._ask(protocol.ANSWER, request=request, text=text)

    async def deliver(self, key: str, delivery: Delivery, after: int) -> None:
        """Once for each key. `after` is the last entry that the sender has seen."""
        match delivery:
            case Keys(keys, when):
                await self._ask(protocol.SEND_IF, id=key, text=keys, after=after, when=when)
            case Post(path, text):
                await self._ask(protocol.POST, id=key, text=text, path=path)
            case Reply(request, text):
                await self.answer(request, text)
            case Write(text):
                await self.send(key, text)

    async def show_banner(self, text: str) -> None:
        """One line of plain text, over the top row of each terminal that attaches. "" takes it away."""
        await self._ask(protocol.BANNER, text=text)

    async def note(self, finding: Finding) -> None:
        """Add it to the journal, unless it is there."""
        await self._ask(protocol.FINDING, id=finding.id, finding=dict(finding.data))

    async def stop(self) -> None:
        """Returns once the process and all its descendants have ended."""
        await self._ask(protocol.STOP)

    async def _ask(self, role: str, **fields: object) -> bytes:
        for _ in range(_ATTEMPTS):
            async with self._call() as call:
                call.say(protocol.opening(role, **fields))
                while received := await call.hear():
                    if (reply := _reply_among(received)) is not None:
                        return reply
        raise _keeps_breaking()

    @contextlib.asynccontextmanager
    async def _follow(self, after: int, revival: Revival | None) -> AsyncIterator[_Call]:
        async with self._call() as call:
            how = None
            if revival and not self._has_left:
                how = {**vars(revival), "environment": dict(revival.environment)}
            call.say(protocol.opening(protocol.JOURNAL, after=after, revival=how))
            self._following.add(call)
            try:
                yield call
            finally:
                self._following.discard(call)

    @contextlib.asynccontextmanager
    async def _call(self) -> AsyncIterator[_Call]:
        reader, writer = await self._dial()
        with contextlib.closing(writer):
            yield _Call(reader, writer)


def _reply_among(received: list[frames.Frame]) -> bytes | None:
    for kind, payload in received:
        if kind == frames.REFUSED:
            raise Refusal.from_a_workspace(json.loads(payload))
        protocol.raise_if_refused(kind, payload)
        if kind == frames.DONE:
            return payload
    return None


def _output_after(given: int, received: list[frames.Frame], position: int) -> tuple[bytes, int]:
    """What frames that begin at `position` hold beyond `given`, and where they end."""
    pieces = []
    for kind, payload in received:
        repeated = max(0, given - position)
        if kind in (frames.STDOUT, frames.STDERR):
            pieces.append(payload[repeated:])
            position += len(payload)
        elif kind == frames.GAP:
            if int(payload) > repeated:
                pieces.append(protocol.gap_notice(int(payload) - repeated))
            position += int(payload)
    return b"".join(pieces), position


def _keeps_breaking() -> Unreachable:
    return Unreachable(
        "The connection to the process's holder keeps breaking.",
        hint="Try again. If it goes on, look at holder.log in the record that `roost show` names.",
    )
