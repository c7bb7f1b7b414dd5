"""What a process on the host leaves behind when its holder is killed.

The kernel ends the process itself. Its descendants lose their parent, and many have left its session
too, so they are known by a variable that they have inherited.
"""

import os
import signal
import time
from collections.abc import Iterable
from contextlib import suppress

from roost.holder.descendants import send

MARK = "ROOST_PROCESS"  # holds the process's id

_SPARED = (["roost-server"], ["roost-holder"])  # by their last argument, as `stop` spares them
_LOOK_AGAIN = 0.05  # seconds


def end_strays(process_id: str, grace: float) -> None:
    """Blocks until they have gone. Politely first: git, for one, then removes its lock files."""
    import psutil  # a server that loses no holder need not load it

    def marked(pids: Iterable[int]) -> set[int]:
        found = set()
        for pid in pids:
            with suppress(psutil.Error, OSError):  # it has gone
                process = psutil.Process(pid)
                is_marked = process.uids().real == os.getuid() and process.environ().get(MARK) == process_id
                if is_marked and process.cmdline()[-1:] not in _SPARED:
                    found.add(pid)
        return found

    for number in (signal.SIGTERM, signal.SIGKILL):
        deadline = time.monotonic() + grace
        # All are looked at again, since one may have started another.
        while time.monotonic() < deadline:
            if not (strays := send(marked(psutil.pids()), number)):
                return
            while (strays := marked(strays)) and time.monotonic() < deadline:
                time.sleep(_LOOK_AGAIN)
