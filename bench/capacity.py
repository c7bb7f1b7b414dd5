"""How many busy sessions one server carries before it gets slow to answer, or late with checkpoints."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import quantiles

import psutil

from bench.figures import Figure
from bench.rig import Rig
from roost.client import Client

_STEPS = (12, 25, 50, 100, 200, 400)
# It costs next to nothing itself, so what is measured is roost's share of an agent's work.
_BUSY = 'while :; do n=$((n + 1)); echo "Step $n"; [ $((n % 5)) != 0 ] || echo $n >>notes; sleep 1; done'
_SLOWEST_MS, _LATEST_SECONDS = 250, 10


@dataclass(frozen=True)
class _Load:
    sessions: int
    listing_ms: float
    checkpoint_seconds: float
    cpu_percent: float
    mebibytes: float

    @property
    def is_carried(self) -> bool:
        return self.listing_ms <= _SLOWEST_MS and self.checkpoint_seconds <= _LATEST_SECONDS


def measure(rig: Rig, steps: Sequence[int] = _STEPS, seconds: float = 30) -> list[Figure]:
    """The figures are those of the last step that was carried, or else of the first."""
    client = rig.client
    probe = rig.json("run", "--detach", "--", "cat")
    loads = [_observe(client, probe["id"], 0, seconds)]
    for step in steps:
        if not all(_launches_in_time(rig) for _ in range(step - loads[-1].sessions)):
            break
        loads.append(_observe(client, probe["id"], step, seconds))
        if not loads[-1].is_carried:
            break
    rig.stop_all()
    idle, *later = loads
    if not later:
        raise SystemExit(f"A launch took over {_LATEST_SECONDS} s. Run this on an idle machine.")
    most = [later[0], *(load for load in later if load.is_carried)][-1]
    return [
        Figure(f"{name}, {most.sessions} busy sessions", value, unit, "none", baseline, target, is_met)
        for name, unit, value, baseline, target, is_met in (
            ("Listing", "ms", most.listing_ms, idle.listing_ms, *_limit(most.listing_ms, _SLOWEST_MS)),
            (
                *("Edit to checkpoint", "s", most.checkpoint_seconds, idle.checkpoint_seconds),
                *_limit(most.checkpoint_seconds, _LATEST_SECONDS),
            ),
            ("Server's CPU", "%", most.cpu_percent, idle.cpu_percent, "none", True),
            ("Server's memory", "MiB", most.mebibytes, idle.mebibytes, "none", True),
        )
    ]


def _launches_in_time(rig: Rig) -> bool:
    """Past what a server carries, each launch takes longer than the last, and a step would never end."""
    milliseconds = rig.milliseconds(rig.roost, "run", "--detach", "--", "sh", "-c", _BUSY)
    return milliseconds <= _LATEST_SECONDS * 1000


def _limit(value: float, most: float) -> tuple[str, bool]:
    return f"at most {most}", value <= most


def _observe(client: Client, probe: str, sessions: int, seconds: float) -> _Load:
    """Edits a file in the probe's worktree, and lists the sessions until the edit has its checkpoint."""
    server = psutil.Process(client.server_status()["pid"])
    server.cpu_percent()
    file = Path(client.session(probe)["path"], "probe")
    listings, delays, end = [], [], time.monotonic() + seconds
    while time.monotonic() < end:
        before = client.checkpoints(probe)[0]["id"]
        file.write_text(str(edited := time.monotonic()))
        while (
            client.checkpoints(probe)[0]["id"] == before and time.monotonic() - edited < 2 * _LATEST_SECONDS
        ):
            asked = time.monotonic()
            client.sessions()
            listings.append((time.monotonic() - asked) * 1000)
            time.sleep(0.2)
        delays.append(time.monotonic() - edited)
    slow = quantiles(listings, n=20, method="inclusive")[-1]
    return _Load(sessions, slow, max(delays), server.cpu_percent(), server.memory_info().rss / 2**20)
