"""A holder's event loop. It uses `select`, because `poll` can't watch a terminal on macOS."""

import select
import sys
import time
from collections.abc import Callable

Callback = Callable[[], object]


class Loop:
    def __init__(self) -> None:
        self.readers: dict[int, Callback] = {}
        self.writers: dict[int, Callback] = {}
        self._timers: dict[Callback, float] = {}
        self._soonest = 0.0  # no timer is due before

    def call_later(self, seconds: float, callback: Callback) -> None:
        """Replaces an earlier call for the same callback."""
        self._timers[callback] = due = time.monotonic() + seconds
        self._soonest = min(self._soonest, due)

    def cancel(self, callback: Callback) -> None:
        self._timers.pop(callback, None)

    def is_due(self, callback: Callback) -> bool:
        return callback in self._timers

    def forget(self, descriptor: int) -> None:
        self.readers.pop(descriptor, None)
        self.writers.pop(descriptor, None)

    def run_until(self, is_over: Callable[[], bool]) -> None:
        readers, writers = self.readers, self.writers
        while not is_over():
            try:
                if (patience := self._soonest - time.monotonic()) <= 0:
                    self._call_timers()
                    continue
                readable, writable, _ = select.select(readers, writers, (), patience)
                for descriptor in readable:
                    if descriptor in readers:
                        readers[descriptor]()
                for descriptor in writable:
                    if descriptor in writers:
                        writers[descriptor]()
            except Exception:
                # A fault in one request must not take the agent down with the holder.
                sys.excepthook(*sys.exc_info())
                time.sleep(0.05)

    def _call_timers(self) -> None:
        now = time.monotonic()
        for callback in list(self._timers):
            if self._timers.get(callback, now + 1) <= now:
                del self._timers[callback]
                callback()
        self._soonest = min(self._timers.values(), default=now + 60)
