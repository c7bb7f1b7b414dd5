"""Journals the screen's text whenever it has come to rest, and twice early in a long burst of output."""

import time

from roost.holder.journal import Journal
from roost.holder.loop import Loop
from roost.holder.protocol import SECOND_LOOK
from roost.holder.screen import Screen

# A clock on the screen settles every second, for days. So entries draw on an allowance that refills slowly.
_ALLOWANCE = 200
_SECONDS_PER_ENTRY = 5
_GLIMPSE_SECONDS = 2.5
_GLIMPSES = 2  # the first may come so soon after a hook that it proves nothing


class Settling:
    def __init__(self, loop: Loop, screen: Screen, journal: Journal, quiet: float) -> None:
        self._loop = loop
        self._screen = screen
        self._journal = journal
        self._quiet = quiet
        self._last: tuple[str, str] | None = ("", "")
        self._paid_until = 0.0
        self._glimpses_left = 0
        loop.call_later(SECOND_LOOK, self._look_again)

    def stir(self) -> None:
        if not self._loop.is_due(self._settle):
            # A spinner never comes to rest, and may be the only sign that a dialog was answered.
            self._glimpses_left = _GLIMPSES
            self._loop.call_later(_GLIMPSE_SECONDS, self._glimpse)
        self._loop.call_later(self._quiet, self._settle)

    def finish(self) -> None:
        self._loop.cancel(self._settle)
        self._loop.cancel(self._glimpse)
        self._loop.cancel(self._look_again)
        self._write()

    def _look_again(self) -> None:
        """A journal's reader has no clock, so only this tells it that a start has stalled."""
        self._last = None
        self._write()

    def _glimpse(self) -> None:
        self._settle()
        self._glimpses_left -= 1
        if self._glimpses_left:
            self._loop.call_later(_GLIMPSE_SECONDS, self._glimpse)

    def _settle(self) -> None:
        self._loop.cancel(self._glimpse)
        now = time.monotonic()
        if (overdrawn := self._paid_until - now - _ALLOWANCE * _SECONDS_PER_ENTRY) > 0:
            self._loop.call_later(overdrawn, self._settle)
        elif self._write():
            self._paid_until = max(self._paid_until, now) + _SECONDS_PER_ENTRY

    def _write(self) -> bool:
        shown = self._screen.text(), (self._screen.modes.title or b"").decode(errors="replace")
        if shown == self._last:
            return False
        self._last = shown
        self._journal.append("screen", text=shown[0], title=shown[1])
        return True
