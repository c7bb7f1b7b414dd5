"""What commands print. Text from agents, repositories and users passes `one_line` on its way out."""

import json
import os
import sys
from typing import Literal, TextIO, TypeAlias

from roost.model.text import one_line

Style: TypeAlias = Literal["plain", "bold", "dim", "red", "green", "yellow", "cyan"]

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def has_color(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def styled(text: str, style: Style, stream: TextIO | None = None) -> str:
    if style == "plain" or not has_color(stream or sys.stdout):
        return text
    return f"\x1b[{_CODES[style]}m{text}\x1b[m"


def say(text: str) -> None:
    print(one_line(text), flush=True)


def note(text: str) -> None:
    """For the person, and not for what reads the output."""
    print(styled(one_line(text), "dim", sys.stderr), file=sys.stderr, flush=True)


def complain(message: str, hint: str) -> None:
    print(styled("error:", "red", sys.stderr), one_line(message), file=sys.stderr)
    print(styled("hint:", "cyan", sys.stderr), one_line(hint), file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))
