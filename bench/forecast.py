"""How soon one worktree's edit shows in the forecast, when thirty have all edited one file."""

import subprocess
import time
from itertools import count
from pathlib import Path

from bench.figures import Figure, side_by_side
from bench.rig import Rig

_WORKTREES = 30
_LINES_EACH = 10
_MOST_SECONDS = 2
_FILE = "common.txt"


def measure(rig: Rig) -> list[Figure]:
    client = rig.client
    (rig.folder / "app" / _FILE).write_text(_common_file({}))
    rig.commit("Add a common file")
    sessions = [rig.json("run", "--detach", "--name", f"w{n}", "--", "true") for n in range(_WORKTREES)]
    for number, session in enumerate(sessions):
        Path(session["path"], _FILE).write_text(_common_file({number: "its own"}))
    assert client.conflicts() == []
    edited, rivals = sessions[0], count(1)

    def ours() -> float:
        """Each round, it also edits the line of another worktree."""
        rival, after = next(rivals), client.events()[-1]["number"]
        Path(edited["path"], _FILE).write_text(_common_file({0: "its own", rival: "a rival's"}))
        events = client.follow_events(after=after)
        next(event for event in events if event["type"] == "checkpoint.taken")
        start = time.perf_counter()
        found = next(e for e in events if e["type"] == "conflict.found")
        seconds = time.perf_counter() - start
        assert found["data"]["worktrees"] == ["w0", f"w{rival}"]
        return seconds

    def plain() -> float:
        first, *others = (client.checkpoints(session["worktree_id"])[0]["commit"] for session in sessions)
        start, conflicts = time.perf_counter(), 0
        for other in ("main", *others):
            command = ["git", "merge-tree", "--write-tree", first, other]
            merged = subprocess.run(command, cwd=rig.folder / "app", env=rig.environment, capture_output=True)
            conflicts += merged.returncode
        assert conflicts == 1
        return time.perf_counter() - start

    seconds, baseline = side_by_side(ours, plain, 11)
    for session in sessions:
        client.remove_worktree(session["worktree_id"], force=True)
    name, target = f"Forecast across {_WORKTREES} worktrees", f"at most {_MOST_SECONDS} s"
    return [
        Figure(
            name, seconds, "s", f"{_WORKTREES} `git merge-tree`", baseline, target, seconds <= _MOST_SECONDS
        )
    ]


def _common_file(edits: dict[int, str]) -> str:
    """`edits` replace the first line of a worktree's part."""
    lines = [f"line {number}" for number in range(_WORKTREES * _LINES_EACH)]
    for part, text in edits.items():
        lines[part * _LINES_EACH] = text
    return "\n".join(lines) + "\n"
