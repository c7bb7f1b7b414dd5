"""Launches and checkpoints in a repository of 50,000 files."""

import os
import subprocess
import time
from itertools import count
from pathlib import Path

from bench.figures import Figure, side_by_side
from bench.rig import Rig, await_quiet

_FILES = 50_000
_ROUNDS = 5
_SETTLE_SECONDS = 0.01  # the least that the setting takes; it counts towards the figure
_ADD = "`git worktree add`"


def measure(rig: Rig, files: int = _FILES) -> list[Figure]:
    for number in range(files):
        file = rig.folder / "app" / "/".join(f"{number:05}"[:4]) / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(os.urandom(1024).hex())
    rig.commit("Add the files")
    rig.run("git", "repack", "-adq")
    _refresh_index(rig, rig.folder / "app")
    launch, add = side_by_side(lambda: _launch(rig), lambda: _add(rig), _ROUNDS)
    figures = [Figure("Launch", launch, "ms", _ADD, add, "at most 1.2x + 300 ms", launch <= 1.2 * add + 300)]
    return [*figures, *_checkpoints(rig), _launch_with_a_spare(rig)]


def _launch(rig: Rig) -> float:
    await_quiet()
    start = time.perf_counter()
    argv, folder = [rig.roost, "run", "--", "echo"], rig.folder / "app"
    with subprocess.Popen(
        argv, cwd=folder, env=rig.environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as command:
        assert command.stdout
        assert command.stdout.readline() == b"\n"
        return (time.perf_counter() - start) * 1000


def _add(rig: Rig) -> float:
    await_quiet()
    folder = rig.folder / "plain" / os.urandom(4).hex()
    return rig.milliseconds("git", "worktree", "add", "-q", str(folder))


def _launch_with_a_spare(rig: Rig) -> Figure:
    (rig.folder / "app/roost.toml").write_text('[setup]\nrun = "sleep 5"\n')
    rig.commit("Add a set-up")
    rig.run(rig.roost, "trust", "--yes")
    events = rig.client.follow_events(after=rig.client.events()[-1]["number"])
    set_ups = (event for event in events if event["type"] == "setup.passed")
    rig.client.set_setting("worktrees.spare", True)
    next(set_ups)

    def launch() -> float:
        milliseconds = _launch(rig)
        next(set_ups)
        return milliseconds

    return Figure.at_most(
        0.5, "Launch with a spare", "ms", _ADD, side_by_side(launch, lambda: _add(rig), _ROUNDS)
    )


def _checkpoints(rig: Rig) -> list[Figure]:
    client, edits = rig.client, count()
    client.set_setting("checkpoints.settle_seconds", _SETTLE_SECONDS)
    session = rig.launch("exec cat")
    top = Path(session["path"])
    _refresh_index(rig, top)
    file = top / "0/0/0/0/0.txt"

    def after_an_edit() -> float:
        await_quiet()
        events = client.follow_events(after=client.events()[-1]["number"])
        start = time.perf_counter()
        with file.open("a") as text:
            text.write(f"Edit {next(edits)}\n")
        next(event for event in events if event["type"] == "checkpoint.taken")
        return (time.perf_counter() - start) * 1000

    def on_request() -> float:
        start = time.perf_counter()
        client.take_checkpoint(session["worktree_id"])
        return (time.perf_counter() - start) * 1000

    def status() -> float:
        await_quiet()
        return rig.milliseconds("git", "-C", str(top), "--no-optional-locks", "status", "--porcelain")

    edited = Figure.at_most(
        0.6, "Checkpoint of one edit", "ms", "`git status`", side_by_side(after_an_edit, status, 15)
    )
    whole, baseline = side_by_side(on_request, status, 7)
    client.stop(session["id"])
    client.unset_setting("checkpoints.settle_seconds")
    return [
        edited,
        Figure("Checkpoint that looks at every file", whole, "ms", "`git status`", baseline, "none", True),
    ]


def _refresh_index(rig: Rig, top: Path) -> None:
    """Or git would read again, at each look, every file that is from the same second as the index."""
    time.sleep(1.1)
    rig.run("git", "-C", str(top), "update-index", "-q", "--refresh")
