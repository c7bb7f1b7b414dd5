"""What the server costs to start and to keep, and an idle holder."""

import re
import subprocess
from pathlib import Path

import psutil

from bench.figures import Figure, side_by_side
from bench.rig import Rig, await_quiet

_ALIVE = 10
_IDLE_SECONDS = 60
_IMPORTS = "import fastapi, uvicorn, sqlalchemy"


def measure(rig: Rig) -> list[Figure]:
    figures = [_first_command(rig), *_idle_server(rig)]
    holders = [rig.launch("echo idle; exec cat")["processes"][0]["holder_pid"] for _ in range(_ALIVE)]
    return [*figures, _memory(rig, holders)]


def _first_command(rig: Rig) -> Figure:
    def ours() -> float:
        rig.client.stop_server()
        return rig.milliseconds(rig.roost, "sessions")

    def theirs() -> float:
        await_quiet()
        return rig.milliseconds(rig.python, "-c", _IMPORTS)

    return Figure.at_most(
        1.5, "First command", "ms", "importing its libraries", side_by_side(ours, theirs, 11)
    )


def _idle_server(rig: Rig) -> list[Figure]:
    """After an agent has called a tool, and has ended."""
    agent = rig.json("agent", "scripted", "call list_tasks {}", "--detach")["id"]
    rig.client.wait(agent, "waiting")
    rig.client.stop(agent)
    server = psutil.Process(rig.client.server_status()["pid"])
    command = [rig.python, "-u", "-c", f"{_IMPORTS}; print(); input()"]
    with psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as bare:
        bare.stdout.readline()
        await_quiet()
        bare.cpu_percent()
        busy = server.cpu_percent(_IDLE_SECONDS), bare.cpu_percent()
        sizes = server.memory_info().rss / 2**20, bare.memory_info().rss / 2**20
        bare.communicate(b"\n")
    return [
        Figure.within(120, "Idle server, RSS", "MiB", "its libraries", sizes),
        Figure.within(0.5, "Idle server, of a core", "%", "its libraries", busy),
    ]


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
    return Figure.within(8, "Idle holder, PSS", "MiB", "idle Python", (ours, theirs))


def _pss(pid: int) -> float:
    [kibibytes] = re.findall(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(kibibytes) / 1024
