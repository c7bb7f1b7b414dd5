"""The server and a terminal beside 200 agents at work, each in a worktree of its own."""

import json
import subprocess
import time
from itertools import cycle
from statistics import quantiles

import psutil

from bench.figures import Figure
from bench.rig import Rig
from bench.terminal import echo

_AGENTS = 200
_HOOKS = 400
_PAUSE_SECONDS = 0.05
# One program for all its lines, so that what is measured is not the cost of starting `sleep`.
_PRINTING = """run exec {python} -I -S -c 'import time
| while True: print("Compiling at", time.time()); time.sleep(1)'"""


def measure(rig: Rig, agents: int = _AGENTS) -> list[Figure]:
    client = rig.client
    server = psutil.Process(client.server_status()["pid"])
    alone = _hook_to_event(rig, [_start_agent(rig)]), server.memory_info().rss / 2**20
    sessions = [_start_agent(rig) for _ in range(agents - 1)]
    crowded = _hook_to_event(rig, sessions), server.memory_info().rss / 2**20
    return [
        echo(rig, f"Keystroke echo, {agents} live sessions"),
        Figure.within(100, f"Hook to event, {agents} printing", "ms", "one", (crowded[0], alone[0])),
        Figure.within(250, f"Server's RSS, {agents} live sessions", "MiB", "one", (crowded[1], alone[1])),
    ]


def _start_agent(rig: Rig) -> str:
    prompt, folder = _PRINTING.format(python=rig.python), str(rig.folder / "app")
    started = rig.client.launch(harness="scripted", prompt=prompt, folder=folder, environment=rig.environment)
    return rig.client.wait(started["session"]["id"], "working")["id"]


def _hook_to_event(rig: Rig, sessions: list[str]) -> float:
    """The 95th percentile. Each agent in turn asks for permission and gets it, by its own hook command."""
    client, delays = rig.client, []
    hooks = [(session, _hook_command_of(rig, session)) for session in sessions]
    events = client.follow_events(after=client.events()[-1]["number"])
    for _, (session, command) in zip(range(_HOOKS // 2), cycle(hooks)):
        for happening in ("permission", "settled"):
            time.sleep(_PAUSE_SECONDS)
            start = time.perf_counter()
            subprocess.run(
                command, input=json.dumps({"event": happening, "text": "make"}).encode(), check=True
            )
            next(
                each for each in events if (each["type"], each["session_id"]) == ("session.activity", session)
            )
            delays.append((time.perf_counter() - start) * 1000)
    return quantiles(delays, n=20)[-1]


def _hook_command_of(rig: Rig, session: str) -> list[str]:
    pid = rig.client.session(session)["processes"][-1]["pid"]
    [flag] = (word for word in psutil.Process(pid).cmdline() if word.startswith("--hook="))
    return list(json.loads(flag.partition("=")[2]))
