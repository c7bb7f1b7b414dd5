"""A command's connection to a holder."""

from __future__ import annotations

import json
import os
import select
import signal
import socket
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeAlias

from roost.holder import frames, protocol
from roost.model.errors import Unreachable
from roost.model.journal import Entry

if TYPE_CHECKING:
    from roost.wire.sessions import Ended

Dial: TypeAlias = Callable[[], socket.socket]

_READ_SIZE = 100 * 1024  # from 128 KiB, malloc maps fresh pages for each read, which delays every key


class Link:
    def __init__(self, dial: Dial, role: str, **fields: object) -> None:
        self._socket = dial()
        self._decoder = frames.Decoder()
        self._send(protocol.opening(role, **fields))

    def fileno(self) -> int:
        return self._socket.fileno()

    def say(self, kind: int, payload: bytes = b"") -> None:
        self._send(frames.pack(kind, payload))

    def hear(self) -> list[frames.Frame]:
        """The frames that one read completes."""
        try:
            chunk = self._socket.recv(_READ_SIZE)
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise Unreachable(
                "The connection to the process broke.",
                hint="`roost sessions` shows whether it still runs; `roost rejoin` returns to it either way.",
            )
        received = self._decoder.feed(chunk)
        for kind, payload in received:
            if kind != frames.LINES:
                protocol.raise_if_refused(kind, payload)
        return received

    def close(self) -> None:
        self._socket.close()

    def _send(self, frame: bytes) -> None:
        try:
            self._socket.sendall(frame)
        except OSError:
            return  # what it said before it left is still to be heard


@contextmanager
def hold_leash(dial: Dial) -> Iterator[None]:
    """The holder stops the process when this connection ends, which it does however this command exits."""
    link = Link(dial, protocol.LEASH)
    try:
        while all(kind != frames.DONE for kind, _ in link.hear()):
            pass
        yield
    finally:
        link.close()


@contextmanager
def signals_as_bytes(numbers: Iterable[int]) -> Iterator[int]:
    """A descriptor to read these signals' numbers from. One that the caller's shell ignores stays ignored."""
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    wanted = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    former = {number: signal.signal(number, lambda number, frame: None) for number in wanted}
    try:
        yield reader
    finally:
        for number, handler in former.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(-1)
        os.close(reader)
        os.close(writer)


def ending_in(exit_frame: bytes) -> Ended:
    ending = Entry(0, 0, "exit", json.loads(exit_frame)).ending()
    return {"how": ending.how, "code": ending.code, "signal": ending.signal}


def write_all(descriptor: int, output: bytes) -> None:
    while output:
        try:
            output = output[os.write(descriptor, output) :]
        except BlockingIOError:  # another program left it so
            select.select((), (descriptor,), ())
