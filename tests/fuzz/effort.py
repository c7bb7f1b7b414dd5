"""How hard the fuzz tests try. `ROOST_FUZZ=N` tries N times as many inputs, and other ones at each run."""

import os
import signal
from contextlib import contextmanager

from hypothesis import HealthCheck, settings

FACTOR = int(os.environ.get("ROOST_FUZZ") or 1)
IS_LONG = FACTOR > 1
_HANG = 5  # seconds of this process's own CPU time, so a busy machine makes no difference

fuzzed = settings(
    max_examples=25 * FACTOR,
    derandomize=not IS_LONG,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


@contextmanager
def promptly():
    """It interrupts a regular expression too."""

    def give_up(number, frame):
        raise AssertionError(f"It is still at work after {_HANG} seconds.")

    earlier = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, _HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, earlier)
