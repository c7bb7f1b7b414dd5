"""The user's terminal, joined to a process's."""

from __future__ import annotations

import json
import os
import select
import signal
import time
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from roost.cli.terminal.display import Display
from roost.cli.terminal.keyboard import COLOR_QUERIES, Keyboard
from roost.cli.terminal.link import Dial, Link, ending_in, signals_as_bytes, write_all
from roost.holder import frames, protocol
from roost.model.keys import Key

if TYPE_CHECKING:
    from roost.wire.sessions import Ended

_ENDS_THE_COMMAND = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
_TIME_TO_REPLY = 0.5  # seconds for a terminal to answer a query


def terminal_size() -> tuple[int, int]:
    columns, rows = os.get_terminal_size(1)  # 0 by 0 on a serial line, and under some programs
    return min(columns or 80, protocol.LARGEST_SIDE), min(rows or 24, protocol.LARGEST_SIDE)


def attach(dial: Dial, detach_key: Key, *, from_start: bool = False, preface: str = "") -> Ended | None:
    """Returns how the process ended, or None if the user detached.

    With `from_start` all its output follows on from the cursor, as a plain command's would. Otherwise its
    screen takes over the terminal.
    """
    with signals_as_bytes((signal.SIGWINCH, *_ENDS_THE_COMMAND)) as signals:
        role = protocol.PASS_THROUGH if from_start else protocol.ATTACH
        with closing(Link(dial, role, preface=preface, **_size())) as link:
            return _Attachment(link, Keyboard(detach_key, awaits_replies=not from_start)).run(signals)


class _Attachment:
    def __init__(self, link: Link, keyboard: Keyboard) -> None:
        self._link = link
        self._keyboard = keyboard
        self._display = Display()
        self._began_at = time.monotonic()

    def run(self, signals: int) -> Ended | None:
        ended = None
        try:
            if self._keyboard.awaits_replies:
                write_all(1, COLOR_QUERIES)
            ended = self._relay(signals)
        finally:
            self._take_late_replies()
            self._display.give_back(below=ended is None)
        return ended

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
                        display.paint(payload)
                    elif kind == frames.GAP:
                        display.show(protocol.gap_notice(int(payload)))
                    elif kind == frames.EXIT:
                        return ending_in(payload)
            if signals in ready:
                for number in set(os.read(signals, 64)) - {signal.SIGWINCH}:
                    raise SystemExit(128 + number)
                self._link.say(frames.RESIZE, json.dumps(_size()).encode())

    def _pass_keys_on(self) -> bool:
        """False once the user has detached."""
        self._keyboard.speaks_kitty_for_terminal = self._display.stands_in_for_kitty
        for what, data in self._keyboard.read(_read_keys()):
            if what == "detach":
                return False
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
