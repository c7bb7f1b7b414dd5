"""What a frequent command costs in time, and an idle holder in memory."""

import re
import subprocess
import time
from pathlib import Path

from bench.figures import Figure, side_by_side
from bench.rig import Rig

_ALIVE = 10
_MOST_MIB = 8


def measure(rig: Rig) -> list[Figure]:
    holders = [rig.launch("echo idle; exec cat")["processes"][0]["holder_pid"] for _ in range(_ALIVE)]
    figures = [_sessions(rig), _memory(rig, holders)]
    rig.stop_all()
    return figures


def _sessions(rig: Rig) -> Figure:
    def timed(*argv: str) -> float:
        start = time.perf_counter()
        rig.run(*argv)
        return (time.perf_counter() - start) * 1000

    pair = side_by_side(lambda: timed(rig.roost, "sessions"), lambda: timed(rig.python, "-c", "pass"), 51)
    return Figure.at_most(8, "`roost sessions`", "ms", "`python -c pass`", pair)


def _memory(rig: Rig, holders: list[int]) -> Figure:
    """The largest of each ten, taken in turn, since the two kinds would share pages with each other."""
    ours = max(map(_pss, holders))
    rig.stop_all()
    command = [rig.python, "-I", "-S", "-u", "-c", "print(); input()"]
    pythons = [
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(_ALIVE)
    ]
    for python in pythons:
        assert python.stdout
        python.stdout.readline()
    theirs = max(_pss(python.pid) for python in pythons)
    for python in pythons:
        python.communicate(b"\n")
    return Figure(
        "Idle holder, PSS", ours, "MiB", "idle Python", theirs, f"at most {_MOST_MIB} MiB", ours <= _MOST_MIB
    )


def _pss(pid: int) -> float:
    [kibibytes] = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(kibibytes) / 1024
