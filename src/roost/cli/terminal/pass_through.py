"""A process on pipes as a link in the user's pipeline."""

from __future__ import annotations

import os
import select
import signal
from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING, Literal

from roost.cli.terminal.link import Dial, Link, ending_in, signals_as_bytes, write_all
from roost.holder import frames, protocol
from roost.model.errors import Unreachable

if TYPE_CHECKING:
    from roost.wire.sessions import Ended


def pass_through(dial: Dial, *, stdout: int = 1, await_server: Callable[[], None] | None = None) -> Ended:
    """With `await_server`, a broken connection is made again, and the output goes on where it was."""
    pipes = _Pipes(stdout)
    while True:
        try:
            with (
                signals_as_bytes((signal.SIGINT, signal.SIGQUIT)) as signals,
                closing(Link(dial, protocol.PASS_THROUGH)) as link,
            ):
                return pipes.relay(link, signals)
        except Unreachable:
            if not (await_server and pipes.was_connected):
                raise
            if pipes.input == "begun":  # the holder ends it with the connection
                raise Unreachable(
                    "The connection to the process broke, which cut its input short.",
                    hint="`roost sessions` shows whether it still runs, and `roost logs` what it printed.",
                ) from None
        if pipes.input == "unused":
            write_all(2, b"[roost: the connection broke, which ended the command's input]\n")
        pipes.input, pipes.was_connected = "ended", False
        await_server()


class _Pipes:
    def __init__(self, stdout: int) -> None:
        self.input: Literal["unused", "begun", "ended"] = "unused"
        self.was_connected = False
        self._targets = {frames.STDOUT: stdout, frames.STDERR: 2}
        self._passed = 0  # bytes of output, which a new connection sends again

    def relay(self, link: Link, signals: int) -> Ended:
        has_room, position = self.input == "unused", 0  # room: the process has taken all the input so far
        while True:
            ready, _, _ = select.select([link.fileno(), signals, *([0] if has_room else [])], (), ())
            if signals in ready:
                for number in os.read(signals, 64):
                    link.say(frames.SIGNAL, signal.Signals(number).name.encode())
            if 0 in ready:
                chunk, has_room = _read_stdin(), False
                self.input = "begun" if chunk else "ended"
                link.say(frames.INPUT if chunk else frames.END_INPUT, chunk)
            for kind, payload in link.hear() if link.fileno() in ready else ():
                if kind == frames.EXIT:
                    return ending_in(payload)
                if kind == frames.HELLO:
                    self.was_connected = True
                elif kind == frames.READY:
                    has_room = True
                elif kind in (frames.GAP, frames.STDOUT, frames.STDERR):
                    position += int(payload) if kind == frames.GAP else len(payload)
                    if (new := position - self._passed) > 0:
                        self._passed = position
                        self._pass_on(link, kind, payload, new)

    def _pass_on(self, link: Link, kind: int, payload: bytes, new: int) -> None:
        if kind == frames.GAP:
            write_all(2, protocol.gap_notice(new))
        elif kind in self._targets:
            try:
                write_all(self._targets[kind], payload[-new:])
            except BrokenPipeError:
                del self._targets[kind]
                link.say(frames.UNREAD, bytes([kind]))


def _read_stdin() -> bytes:
    try:
        return os.read(0, 65536)
    except OSError:  # `nohup` leaves one that can't be read
        return b""
