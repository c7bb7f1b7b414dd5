"""Patterns for paths in a checkout, as people know them from .gitignore and from CI."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

_PIECE = re.compile(r"(?:^|(?<=/))\*\*/|\*\*+|\[[!^]?[^\]/]+\]|\{[^{}]*,[^{}]*\}|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "*": "[^/]*", "?": "[^/]"}


def any_match(globs: Sequence[str], paths: Iterable[str]) -> bool:
    """The last glob that fits a path decides, and one that starts with `!` leaves it out."""
    rules = [(glob.startswith("!"), compiled(glob.removeprefix("!"))) for glob in reversed(globs)]
    otherwise = all(leaves_out for leaves_out, _ in rules)
    return any(
        next((not leaves_out for leaves_out, pattern in rules if pattern.fullmatch(path)), otherwise)
        for path in paths
    )


@lru_cache(maxsize=256)
def compiled(glob: str) -> re.Pattern[str]:
    """A folder stands for all that is in it, and a bare name for that name at any depth."""
    glob = glob.rstrip("/")
    if glob in ("", "."):
        return re.compile(".*", re.DOTALL)
    anywhere = "" if "/" in glob else _WILDCARDS["**/"]
    return re.compile(f"{anywhere}{_translated(glob.removeprefix('./').lstrip('/'))}(?:/.*)?", re.DOTALL)


def _translated(glob: str) -> str:
    return "".join(map(_piece, _PIECE.findall(glob)))


def _piece(piece: str) -> str:
    if piece in _WILDCARDS:
        return _WILDCARDS[piece]
    if piece.startswith("**"):
        return ".*"
    if len(piece) == 1:
        return re.escape(piece)
    if piece.startswith("{"):
        return f"(?:{'|'.join(map(_translated, piece[1:-1].split(',')))})"
    negated = piece[1] in "!^" and len(piece) > 3
    spans = re.findall(r"(.)(?:-(.))?", piece[1 + negated : -1], re.DOTALL)
    members = "".join("-".join(map(re.escape, sorted((first, last or first)))) for first, last in spans)
    # Web frameworks name folders `[id]`, so the brackets also stand for themselves.
    return f"(?:[{'^/' if negated else ''}{members}]|{re.escape(piece)})"
