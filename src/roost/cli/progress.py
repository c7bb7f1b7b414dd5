"""A spinner for whatever turns out to be slow."""

import itertools
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from roost.cli.output import has_color
from roost.model.text import one_line

_PATIENCE = 0.4  # seconds; anything quicker needs no explaining
_spinning = threading.Lock()


@contextmanager
def progress(doing: str) -> Iterator[None]:
    """Of nested ones, the outer shows."""
    if not has_color(sys.stderr) or not _spinning.acquire(blocking=False):
        yield
        return
    done = threading.Event()
    spinner = threading.Thread(target=_spin, args=(one_line(doing)[:60], done), daemon=True)
    spinner.start()
    try:
        yield
    finally:
        done.set()
        spinner.join()
        _spinning.release()


def _spin(doing: str, done: threading.Event) -> None:
    if done.wait(_PATIENCE):
        return
    for frame in itertools.cycle("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"):
        print(f"\r{frame} {doing}…", end="", file=sys.stderr, flush=True)
        if done.wait(0.1):
            break
    print("\r\x1b[K", end="", file=sys.stderr, flush=True)
