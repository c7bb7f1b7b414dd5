"""Where some lines of a file went when it changed. Lines count from 1, and a range includes its last."""

import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Range: TypeAlias = tuple[int, int]

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@", re.MULTILINE)


class Hunk(NamedTuple):
    first: int  # of the old lines that it takes out; with none, the one that it goes before
    removed: int
    added: int


def hunks_of(patch: str) -> list[Hunk]:
    """Of one file's patch that has no context."""
    return [
        Hunk(int(start) + (removed == "0"), int(removed or 1), int(added or 1))
        for start, removed, added in _HUNK.findall(patch)
    ]


def follow(lines: Range, old: Sequence[str], new: Sequence[str], hunks: Sequence[Hunk]) -> Range | None:
    """None if any of them was changed. Lines that are put between them become part of the range."""
    first, last = lines
    if last > len(old):
        return None
    if not any(hunk.removed and hunk.first <= last and first < hunk.first + hunk.removed for hunk in hunks):
        return _shifted(first, hunks), _shifted(last, hunks)
    # A diff shows lines that were moved as taken out. They are known again if nothing else reads like them.
    quote = old[first - 1 : last]
    return only_place_of(quote, new) if only_place_of(quote, old) else None


def only_place_of(quote: Sequence[str], lines: Sequence[str]) -> Range | None:
    if not "".join(quote).strip():
        return None
    size, wanted = len(quote), list(quote)
    places = [at for at, line in enumerate(lines) if line == wanted[0] and lines[at : at + size] == wanted]
    return (places[0] + 1, places[0] + size) if len(places) == 1 else None


def _shifted(line: int, hunks: Sequence[Hunk]) -> int:
    return line + sum(hunk.added - hunk.removed for hunk in hunks if hunk.first <= line)
