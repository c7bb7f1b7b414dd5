"""A holder's event loop. It uses `select`, because `poll` can't watch a terminal on macOS."""

import select
import sys
import time
from collections.abc import Callable

Callback = Callable[[], None]


class Loop:
    def __init__(self) -> None:
        self.readers: dict[int, Callback] = {}
        self.writers: dict[int, Callback] = {}
        self._timers: dict[Callback, float] = {}

    def call_later(self, seconds: float, callback: Callback) -> None:
        """Replaces an earlier call for the same callback."""
        self._timers[callback] = time.monotonic() + seconds

    def cancel(self, callback: Callback) -> None:
        self._timers.pop(callback, None)

    def is_due(self, callback: Callback) -> bool:
        return callback in self._timers

    def forget(self, descriptor: int) -> None:
        self.readers.pop(descriptor, None)
        self.writers.pop(descriptor, None)

    def run_until(self, is_over: Callable[[], bool]) -> None:
        while not is_over():
            try:
                self._turn()
            except Exception:
                # A fault in one request must not take the agent down with the holder.
                sys.excepthook(*sys.exc_info())
                time.sleep(0.05)

    def _turn(self) -> None:
        soonest = min(self._timers.values(), default=time.monotonic() + 60)
        readable, writable, _ = select.select(
            self.readers, self.writers, (), max(0, soonest - time.monotonic())
        )
        for ready, watched in ((readable, self.readers), (writable, self.writers)):
            for descriptor in ready:
                if callback := watched.get(descriptor):
                    callback()
        if soonest <= (now := time.monotonic()):
            for callback in list(self._timers):
                if self._timers.get(callback, now + 1) <= now:
                    del self._timers[callback]
                    callback()
