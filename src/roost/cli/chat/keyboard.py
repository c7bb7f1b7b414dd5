"""Lines typed at a terminal, with its own editing keys."""

import os
import select
import termios
from collections.abc import Iterator
from contextlib import contextmanager

from roost.model.keys import Key

_A_PASTE = 0.03  # seconds within which further lines belong to the same message


@contextmanager
def ending_lines_at(key: Key) -> Iterator[None]:
    """So that the key detaches at once, and doesn't wait for Enter."""
    before, changed = termios.tcgetattr(0), termios.tcgetattr(0)
    changed[6][termios.VEOL] = bytes([key.byte])
    termios.tcsetattr(0, termios.TCSANOW, changed)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)


def read_message(detach: Key) -> str | None:
    """None when the user leaves."""
    typed = b""
    while line := os.read(0, 65536):
        typed += line
        if detach.byte in line:
            break
        if not select.select([0], [], [], _A_PASTE)[0]:
            return typed.decode(errors="replace").strip()
    return None
