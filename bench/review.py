"""The list of a large change's files, and what it costs everybody else."""

import subprocess
import time
from itertools import count
from pathlib import Path

from bench.figures import Figure, side_by_side
from bench.rig import Rig

_FILES = 5000
_LINES = 200
_ROUNDS = 9
_SLOWEST_MS = 100
_BETWEEN_REQUESTS = 0.005  # seconds
_GIT = ("git", "-c", "user.name=bench", "-c", "user.email=", "-c", "gc.auto=0")


class _Change:
    """Every file is edited and none is committed, as an agent leaves them."""

    def __init__(self, rig: Rig) -> None:
        self._rig, self._edits = rig, count()
        self._project = project = rig.folder / "large"
        write_files(project, "before", _FILES)
        for command in (("init", "-q"), ("add", "."), ("commit", "-qm", "Start"), ("repack", "-qad")):
            rig.run(*_GIT, "-C", str(project), *command)
        self.client = rig.client
        name = self.client.adopt(str(project))["name"]
        session = rig.json("agent", "scripted", "say Ready", "--detach", "--project", name)
        self.client.wait(session["id"], "waiting")
        self._session, self._worktree = session["id"], session["worktree_id"]
        write_files(Path(session["path"]), "after", _FILES)
        self._tree = self.client.change(self._worktree)["new"]

    def make_new(self) -> None:
        """A turn gives it a tree that the server has never compared, so nothing is served from a cache."""
        last = self.client.events()[-1]["number"]
        self.client.send(self._session, f"write d0/f0.py edit {next(self._edits)}")
        events = self.client.follow_events(self._session, after=last)
        next(event for event in events if event["data"].get("reason") == "turn")
        self._tree = self.client.checkpoints(self._worktree)[0]["tree"]

    def listed_by_roost(self) -> float:
        start = time.perf_counter()
        files = self.client.change(self._worktree)["files"]
        elapsed = _ms_since(start)
        assert len(files) == _FILES
        return elapsed

    def start_listing(self) -> subprocess.Popen[bytes]:
        """In a process of its own, so that reading the answer doesn't hold up the one that measures."""
        command = [self._rig.roost, "diff", self._worktree, "--stat"]
        return subprocess.Popen(command, env=self._rig.environment, stdout=subprocess.DEVNULL)

    def listed_by_git(self) -> float:
        start = time.perf_counter()
        command = ["git", "diff-tree", "-r", "--numstat", "HEAD", self._tree]
        lines = subprocess.check_output(command, cwd=self._project, env=self._rig.environment)
        elapsed = _ms_since(start)
        assert lines.count(b"\n") == _FILES
        return elapsed


def measure(rig: Rig) -> list[Figure]:
    change = _Change(rig)

    def first_listing() -> float:
        change.make_new()
        return change.listed_by_roost()

    pair = side_by_side(first_listing, change.listed_by_git, _ROUNDS)
    listing = Figure.at_most(1.5, f"Listing {_FILES:,} files", "ms", "`git diff-tree --numstat`", pair)
    figures = [listing, _other_requests(change)]
    rig.stop_all()
    return figures


def _other_requests(change: _Change) -> Figure:
    def request() -> float:
        time.sleep(_BETWEEN_REQUESTS)
        start = time.perf_counter()
        change.client.sessions()
        return _ms_since(start)

    busy = []
    for _ in range(_ROUNDS):
        change.make_new()
        with change.start_listing() as listing:
            while listing.poll() is None:
                busy.append(request())
        assert listing.returncode == 0
    slowest, idle = max(busy), max(request() for _ in busy)
    target = f"under {_SLOWEST_MS} ms"
    return Figure(
        "Slowest request meanwhile", slowest, "ms", "when idle", idle, target, slowest < _SLOWEST_MS
    )


def write_files(folder: Path, word: str, files: int) -> None:
    """`word` is in every twentieth line."""
    for number in range(files):
        lines = (
            f"value_{line} = compute({number}, {line}, {word if line % 20 == 0 else 'same'!r})\n"
            for line in range(_LINES)
        )
        path = folder / f"d{number // 50}/f{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines))


def _ms_since(start: float) -> float:
    return (time.perf_counter() - start) * 1000
