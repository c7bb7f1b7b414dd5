"""Ending a process and all that descends from it: politely first."""

import signal
import time
from collections.abc import Callable

from roost.holder import descendants
from roost.holder.loop import Loop

_LOOK_AGAIN = 0.02


class Ender:
    def __init__(self, loop: Loop, leader: int, grace: float, on_all_gone: Callable[[], None]) -> None:
        self._loop = loop
        self._leader = leader
        self._grace = grace
        self._on_all_gone = on_all_gone
        self._began_at: float | None = None
        self._known: set[int] = set()
        self._hung_up = False

    def begin(self) -> None:
        if self._began_at is None:
            self._began_at = time.monotonic()
            self._known = descendants.living(self._leader, set())
            descendants.send(self._known, signal.SIGTERM)
            descendants.send(self._known, signal.SIGCONT)
        self._look()

    def _look(self) -> None:
        self._known = descendants.living(self._leader, self._known)
        waited = time.monotonic() - (self._began_at or 0)
        if waited >= self._grace:
            number: int = signal.SIGKILL
        elif waited >= self._grace / 5 and not self._hung_up:
            number, self._hung_up = signal.SIGHUP, True  # an interactive shell ignores SIGTERM
        else:
            number = 0
        if descendants.send(self._known, number):
            self._loop.call_later(_LOOK_AGAIN, self._look)
        else:
            self._on_all_gone()
