"""A process on pipes as a link in the user's pipeline."""

from __future__ import annotations

import os
import select
import signal
from contextlib import closing
from typing import TYPE_CHECKING

from roost.cli.terminal.link import Dial, Link, ending_in, signals_as_bytes, write_all
from roost.holder import frames, protocol

if TYPE_CHECKING:
    from roost.wire.sessions import Ended


def pass_through(dial: Dial, *, stdout: int = 1) -> Ended:
    targets = {frames.STDOUT: stdout, frames.STDERR: 2}
    with (
        signals_as_bytes((signal.SIGINT, signal.SIGQUIT)) as signals,
        closing(Link(dial, protocol.PASS_THROUGH)) as link,
    ):
        has_room = True  # the process has taken all the input so far
        while True:
            ready, _, _ = select.select([link.fileno(), signals, *([0] if has_room else [])], (), ())
            if signals in ready:
                for number in os.read(signals, 64):
                    link.say(frames.SIGNAL, signal.Signals(number).name.encode())
            if 0 in ready:
                chunk, has_room = _read_stdin(), False
                link.say(frames.INPUT if chunk else frames.END_INPUT, chunk)
            for kind, payload in link.hear() if link.fileno() in ready else ():
                if kind == frames.EXIT:
                    return ending_in(payload)
                if kind == frames.READY:
                    has_room = True
                elif kind == frames.GAP:
                    write_all(2, protocol.gap_notice(int(payload)))
                elif kind in targets:
                    try:
                        write_all(targets[kind], payload)
                    except BrokenPipeError:
                        del targets[kind]
                        link.say(frames.UNREAD, bytes([kind]))


def _read_stdin() -> bytes:
    try:
        return os.read(0, 65536)
    except OSError:  # `nohup` leaves one that can't be read
        return b""
