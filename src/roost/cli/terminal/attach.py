"""The user's terminal, joined to a process's."""

from __future__ import annotations

import json
import os
import select
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from roost.cli.terminal.display import Display
from roost.cli.terminal.keyboard import COLOR_QUERIES, Keyboard
from roost.cli.terminal.link import Dial, Link, ending_in, signals_as_bytes, write_all
from roost.client.line import pauses
from roost.holder import frames, protocol
from roost.model.errors import Unreachable
from roost.model.keys import Key

if TYPE_CHECKING:
    from roost.wire.sessions import Ended

_ENDS_THE_COMMAND = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_TIME_TO_REPLY = 0.5  # seconds for a terminal to answer a query


def terminal_size() -> tuple[int, int]:
    columns, rows = os.get_terminal_size(1)  # 0 by 0 on a serial line, and under some programs
    return min(columns or 80, protocol.LARGEST_SIDE), min(rows or 24, protocol.LARGEST_SIDE)


def attach(
    dial: Dial, detach_key: Key, *, from_start: bool = False, preface: str = "", reconnects: bool = False
) -> Ended | None:
    """Returns how the process ended, or None if the user detached.

    With `from_start` all its output follows on from the cursor, as a plain command's would. Otherwise its
    screen takes over the terminal. One that `reconnects` goes on trying until the user detaches.
    """
    with signals_as_bytes((signal.SIGWINCH, *_ENDS_THE_COMMAND)) as signals:
        role = protocol.PASS_THROUGH if from_start else protocol.ATTACH
        link = Link(dial, role, preface=preface, **_size())
        keyboard = Keyboard(detach_key, awaits_replies=not from_start)
        return _Attachment(link, keyboard, detach_key, dial if reconnects else None).run(signals)


class _Attachment:
    def __init__(self, link: Link, keyboard: Keyboard, detach_key: Key, redial: Dial | None) -> None:
        self._link = link
        self._keyboard = keyboard
        self._detach_key = detach_key
        self._redial = redial
        self._has_connected = False
        self._pauses: Iterator[float] | None = None  # while the connection is broken
        self._display = Display()
        self._began_at = time.monotonic()

    def run(self, signals: int) -> Ended | None:
        ended = None
        try:
            if self._keyboard.awaits_replies:
                write_all(1, COLOR_QUERIES)
            ended = self._relay_across_breaks(signals)
        finally:
            self._link.close()
            self._take_late_replies()
            self._display.give_back(below=ended is None and not self._pauses)
        return ended

    def _relay_across_breaks(self, signals: int) -> Ended | None:
        while True:
            try:
                return self._relay(signals)
            except Unreachable:
                if not (self._redial and self._has_connected):
                    raise
            self._link.close()
            if not self._pauses:
                self._pauses = pauses()
                key = self._detach_key.label
                self._display.break_off(f"Reconnecting… Keys are dropped meanwhile, and {key} detaches.")
            if not self._wait(next(self._pauses), signals):
                return None
            self._link = Link(self._redial, protocol.ATTACH, **_size())

    def _wait(self, seconds: float, signals: int) -> bool:
        """False once the user has detached."""
        until = time.monotonic() + seconds
        while ready := select.select((0, signals), (), (), max(until - time.monotonic(), 0))[0]:
            if signals in ready:
                self._obey(signals)
            if 0 in ready and not self._pass_keys_on():
                return False
        return True

    def _relay(self, signals: int) -> Ended | None:
        holder, display = self._link.fileno(), self._display
        watched = (0, holder, signals)
        while True:
            ready, _, _ = select.select(watched, (), ())
            if 0 in ready and not self._pass_keys_on():
                return None
            if holder in ready:
                for kind, payload in self._link.hear():
                    if kind == frames.LINES:
                        display.show_lines(payload)
                    elif kind in (frames.STDOUT, frames.STDERR):
                        display.show(payload)
                    elif kind == frames.SNAPSHOT:
                        self._pauses = None
                        display.paint(payload)
                    elif kind == frames.GAP:
                        display.show(protocol.gap_notice(int(payload)))
                    elif kind == frames.EXIT:
                        return ending_in(payload)
                    elif kind == frames.HELLO:
                        self._has_connected = True
            if signals in ready:
                self._obey(signals)

    def _obey(self, signals: int) -> None:
        for number in set(os.read(signals, 64)) - {signal.SIGWINCH}:
            raise SystemExit(128 + number)
        self._link.say(frames.RESIZE, json.dumps(_size()).encode())

    def _pass_keys_on(self) -> bool:
        """False once the user has detached."""
        self._keyboard.speaks_kitty_for_terminal = self._display.stands_in_for_kitty
        for what, data in self._keyboard.read(_read_keys()):
            if what == "detach":
                return False
            if self._pauses:  # typed blind, they might answer what the user has not seen
                continue
            if what == "paste_key":
                from roost.cli.terminal.clipboard import clipboard_image

                if image := clipboard_image():
                    self._link.say(frames.IMAGE, image)
                    continue
            self._link.say(frames.COLOR if what == "color" else frames.INPUT, data)
        return True

    def _take_late_replies(self) -> None:
        """They would be typed into the user's shell."""
        with suppress(SystemExit):
            while self._keyboard.awaits_replies:
                patience = self._began_at + _TIME_TO_REPLY - time.monotonic()
                if patience <= 0 or not select.select((0,), (), (), patience)[0]:
                    return
                self._keyboard.read(_read_keys())


def _read_keys() -> bytes:
    try:
        keys = os.read(0, 65536)
    except OSError:
        keys = b""
    if not keys:  # the window was closed
        raise SystemExit(128 + signal.SIGHUP)
    return keys


def _size() -> dict[str, int]:
    return dict(zip(("columns", "rows"), terminal_size(), strict=True))
