"""Reading a session's transcript in a test."""

import os
import queue
import sys
import threading
from contextlib import suppress

from roost.client import Refusal

PATIENCE = 60

_SLOW_TO_STOP = """\
import signal, sys
armed, told, held = sys.argv[1:]
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
open(armed, "w").close()
signal.sigwait([signal.SIGTERM])
open(told, "w").close()
open(held).read()
"""


def shape(parts):
    """Each part's kind, with what tells most of it."""
    return [
        (part["kind"], part.get("state") or part.get("outcome") or part.get("text") or None) for part in parts
    ]


def transcript_once(roost, session, holds):
    """Wait until this holds of its parts, looking again after each change."""
    client, changes = roost.client, queue.SimpleQueue()

    def follow():
        with suppress(Refusal, OSError):  # the server stops at the end of the test
            for changed in client.follow_transcript(session):
                changes.put(changed)

    threading.Thread(target=follow, daemon=True).start()
    while not holds(parts := client.transcript(session)):
        try:
            changes.get(timeout=PATIENCE)
        except queue.Empty:
            raise AssertionError(f"{shape(parts)}\n{roost.run('why', session).transcript}") from None
    return parts


def after_runs(roost, session, count):
    """The transcript, once that many runs have ended."""
    return transcript_once(roost, session, lambda parts: sum(p["kind"] == "summary" for p in parts) >= count)


class Gate:
    """`step` keeps the scripted agent in its turn until the gate is opened."""

    def __init__(self, roost, name="gate"):
        self.path = roost.scratch / name
        os.mkfifo(self.path)
        self.step = f"run cat {self.path}"

    def open(self):
        self.path.write_text("")


class SlowToStop:
    """`step` leaves a child behind that outlasts a stop until it is let go."""

    def __init__(self, roost):
        roost.configure("timeouts.stop_seconds = 600")
        self._told, self._gate = Gate(roost, "told"), Gate(roost, "held")
        armed, child = Gate(roost, "armed"), roost.scratch / "slow_to_stop.py"
        child.write_text(_SLOW_TO_STOP)
        gates = f"{armed.path} {self._told.path} {self._gate.path}"
        self.step = f"run {sys.executable} {child} {gates} >/dev/null 2>&1 & cat {armed.path}"

    def wait_until_told(self):
        self._told.path.read_text()

    def let_go(self):
        self._gate.open()
