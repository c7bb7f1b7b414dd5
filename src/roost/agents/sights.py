"""What an agent's screen shows, in the same terms for every harness."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from roost.model.activity import WaitingKind


@dataclass(frozen=True)
class Busy:
    """A turn is running."""


@dataclass(frozen=True)
class Idle:
    """The message box is there, and no turn is running."""

    background: bool = False  # a command that the agent started still runs


@dataclass(frozen=True)
class Dialog:
    headline: str
    kind: WaitingKind | None = None  # None for a dialog that roost doesn't know


Sight: TypeAlias = Busy | Idle | Dialog


def visible_lines(screen: str) -> list[str]:
    return [line.rstrip() for line in screen.splitlines() if line.strip()]


def first_matching(pattern: re.Pattern[str], lines: Iterable[str]) -> str | None:
    return next((found[0] for line in lines if (found := pattern.search(line))), None)
