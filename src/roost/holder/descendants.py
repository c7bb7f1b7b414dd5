"""Finding every process that descends from the holder, wherever it has moved to."""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Iterator

# An agent may run `roost`, and so start a server or another holder. Their last argument says so.
_SPARED = (b"roost-server", b"roost-holder")
_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_ON_LINUX = sys.platform == "linux"

_Listed = tuple[int, int, bytes]  # pid, parent, last argument


def adopt_orphans() -> None:
    """On Linux, a descendant whose parent exits becomes the holder's child, and so stays in sight."""
    if _ON_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, ctypes.c_ulong(1), 0, 0, 0)


def die_with_parent() -> None:
    """A process that reads `lost` must be gone, or resuming would run it twice."""
    if _ON_LINUX:
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL), 0, 0, 0)


def living(leader: int, known: set[int]) -> set[int]:
    """Where orphans can't be adopted, they are told by `leader`'s session, or are `known` from before."""
    holder = os.getpid()
    children: dict[int, list[int]] = {}
    for pid, parent, last_argument in _from_proc() if _ON_LINUX else _from_ps():
        # Between its fork and its exec, a child has the arguments of its parent.
        if pid == leader or last_argument not in _SPARED:
            is_stray = not _ON_LINUX and parent == 1 and (pid in known or _session_of(pid) == leader)
            children.setdefault(holder if is_stray else parent, []).append(pid)
    found: set[int] = set()
    unvisited = [holder]
    while unvisited:
        below = children.pop(unvisited.pop(), [])
        found.update(below)
        unvisited += below
    return found


def send(pids: set[int], number: int) -> set[int]:
    """Returns those that took it. One that `sudo` started does not."""
    reached = set()
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, number)
            reached.add(pid)
    return reached


def _from_proc() -> Iterator[_Listed]:
    for name in filter(str.isdecimal, os.listdir("/proc")):
        with contextlib.suppress(OSError, ValueError):
            with open(f"/proc/{name}/stat", "rb") as stat:
                state, parent = stat.read().rpartition(b")")[2].split()[:2]
            with open(f"/proc/{name}/cmdline", "rb") as arguments:
                last_argument = arguments.read().rstrip(b"\0").rpartition(b"\0")[2]
            if state != b"Z":
                yield int(name), int(parent), last_argument


def _from_ps() -> Iterator[_Listed]:
    import subprocess  # only a holder that is ending needs it

    command = ["/bin/ps", "-A", "-ww", "-o", "pid=", "-o", "ppid=", "-o", "stat=", "-o", "args="]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as ps:
        for pid, parent, state, *arguments in map(bytes.split, ps.communicate()[0].splitlines()):
            if not state.startswith(b"Z") and int(pid) != ps.pid:
                yield int(pid), int(parent), b"".join(arguments[-1:])


def _session_of(pid: int) -> int | None:
    try:
        return os.getsid(pid)
    except OSError:
        return None
