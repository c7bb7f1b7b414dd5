"""Echo, bulk output and attaching, through the real `roost attach` and the real tmux."""

import hashlib
import itertools
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from bench.figures import Figure, side_by_side
from bench.rig import Rig
from bench.window import Window
from roost.holder.output import read_output

_MEGABYTES = 100
_READY, _LAST_LINE = b"READY", b"THE-LAST-LINE"
_RAW = "stty raw -echo; printf READY"


def measure(rig: Rig) -> list[Figure]:
    bulk = _coloured_lines(rig.folder / "bulk.txt")
    flood = f"{_RAW}; head -c1 >/dev/null; cat {bulk}; exec cat"
    return [echo(rig, "Keystroke echo"), *_bulk(rig, flood, bulk), _attach(rig, flood)]


def echo(rig: Rig, name: str) -> Figure:
    keys = itertools.cycle(b"abcdefghi")

    def round_trip(window: Window) -> float:
        time.sleep(0.003)  # as between a person's keys, everything has gone back to sleep
        window.read_until_quiet(0)
        key = bytes([next(keys)])
        start = time.perf_counter()
        window.type(key)
        window.read_until(key)
        return (time.perf_counter() - start) * 1000

    with _in_roost(rig, f"{_RAW}; exec cat") as (ours, _), _in_tmux(rig, f"{_RAW}; exec cat") as theirs:
        pair = side_by_side(lambda: round_trip(ours), lambda: round_trip(theirs), 2000)
    return Figure.at_most(1.5, name, "ms", "tmux", pair)


def _bulk(rig: Rig, flood: str, bulk: Path) -> list[Figure]:
    expected = hashlib.sha256(_READY + bulk.read_bytes()).digest()

    def ours() -> float:
        with _in_roost(rig, flood) as (window, record):
            rate = _rate(window)
        recorded = hashlib.sha256()
        for batch in itertools.takewhile(bool, read_output(f"{record}/output")):
            recorded.update(b"".join(payload for _, payload in batch))
        if recorded.digest() != expected:
            raise RuntimeError("The record does not hold every byte.")
        return rate

    def theirs() -> float:
        with _in_tmux(rig, flood) as window:
            return _rate(window)

    def bare() -> float:
        with closing(_ready(Window(["sh", "-c", flood], rig.environment))) as window:
            return _rate(window)

    rate, ceiling = side_by_side(ours, bare, 5)
    return [
        Figure.at_least(3, "Bulk output", "MB/s", "tmux", side_by_side(ours, theirs, 5)),
        Figure("Bulk output", rate, "MB/s", "a bare terminal", ceiling, "none", True),
    ]


def _attach(rig: Rig, flood: str) -> Figure:
    def attach(session: str) -> float:
        start = time.perf_counter()
        with closing(Window([rig.roost, "attach", session], rig.environment)) as window:
            window.read_until(_LAST_LINE)
            return (time.perf_counter() - start) * 1000

    flooded, new = rig.launch(flood)["id"], rig.launch(f"echo {_LAST_LINE.decode()}; exec cat")["id"]
    with closing(_ready(Window([rig.roost, "attach", flooded], rig.environment))) as window:
        _rate(window)
    pair = side_by_side(lambda: attach(flooded), lambda: attach(new), 21)
    rig.stop_all()
    return Figure.at_most(2, f"Attach after {_MEGABYTES} MB", "ms", "a new session", pair)


def _rate(window: Window) -> float:
    start = time.perf_counter()
    window.type(b"x")
    window.read_until(_LAST_LINE)
    return _MEGABYTES / (time.perf_counter() - start)


@contextmanager
def _in_roost(rig: Rig, script: str) -> Iterator[tuple[Window, str]]:
    session = rig.launch(script)
    with closing(_ready(Window([rig.roost, "attach", session["id"]], rig.environment))) as window:
        yield window, session["processes"][0]["record"]
    rig.client.stop(session["id"])


@contextmanager
def _in_tmux(rig: Rig, script: str) -> Iterator[Window]:
    tmux = ["tmux", "-S", str(rig.folder / "tmux"), "-f", "/dev/null"]
    command = [*tmux, "set", "-g", "status", "off", ";", "new-session", "sh", "-c", script]
    with closing(_ready(Window(command, rig.environment))) as window:
        try:
            yield window
        finally:
            rig.run(*tmux, "kill-server")


def _ready(window: Window) -> Window:
    window.read_until(_READY)
    window.read_until_quiet(0.5)
    return window


def _coloured_lines(path: Path) -> Path:
    with path.open("wb") as file:
        for number in itertools.count():
            file.write(b"\x1b[3%dm%09d\x1b[m %s\r\n" % (number % 7 + 1, number, b"compiling module " * 5))
            if file.tell() >= _MEGABYTES * 10**6:
                break
        file.write(_LAST_LINE)
    return path
