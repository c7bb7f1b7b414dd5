"""The limits that every request and every call of a tool is held to, whatever its shape.

A use case may have a narrower one, in words of its own. docs/input-limits.md lists them all.
"""

import re
from typing import NamedTuple, TypeAlias

from roost.model.errors import Invalid

LARGEST_BODY = 64 * 2**20  # bytes; a message's ten images take 50 MB as base64
LARGEST_FILE = 32 * 2**20  # bytes, of one that a command reads; as base64 it still fits in a body
LONGEST_ADDRESS = 32_000  # bytes of a path and its query; uvicorn drops a head of 64 KB with no reason
LARGEST_SOCKET_MESSAGE = 16 * 2**20  # bytes
LONGEST_NAME = 10_000  # characters; a path has at most 4,096
LONGEST_TEXT = 4_000_000  # characters, or some million tokens. Escaped, it still fits in a holder's frame.
MOST_ITEMS = 10_000  # of one list, each of which may cost a query
MOST_VALUES = 500_000  # in all
DEEPEST = 64  # levels of lists and objects
LARGEST_NUMBER = 2**53  # a browser counts no further, and SQLite can still add to it

# Python keeps a byte that isn't UTF-8 as one of U+DC80 to U+DCFF, so those can be in a real file's name.
_IN_NO_NAME = re.compile("[\0\ud800-\udc7f\udd00-\udfff]")


class _Kind(NamedTuple):
    longest: int
    most_items: int = MOST_ITEMS
    is_prose: bool = True  # or else it may reach a system call
    remedy: str = "Shorten it, or put it in a file and name that."


_TEXT = _Kind(LONGEST_TEXT)
_NAME = _Kind(LONGEST_NAME, is_prose=False, remedy="Check that it is what you meant to give.")
_NAMING_FIELDS = """
    after agent agents assignee base branch checkpoint client contender conversation copy_of device
    device_name dir due editable executing file folder from_folder generating harness have host id key
    model name names new_id new_mode not_after only optimizing organization origin path place planned
    project projects reference replacing repos session source ssh_key task tree until vaults within
    worktree worktrees
"""
# By a field's name, which means the same in every request. Any other field is text.
_KINDS = {
    **dict.fromkeys(_NAMING_FIELDS.split(), _NAME),
    # A shell's glob can give a command a whole repository's files.
    **dict.fromkeys(("arguments", "command"), _Kind(LONGEST_TEXT, MOST_VALUES, is_prose=False)),
    **dict.fromkeys(("environment", "variables", "run"), _Kind(LONGEST_TEXT, is_prose=False)),
    **dict.fromkeys(("content", "images"), _Kind(LARGEST_BODY)),  # base64
    "files": _Kind(LONGEST_TEXT, MOST_VALUES),
    "title": _NAME._replace(is_prose=True),
}
_KEYED_BY_THE_USER = ("environment", "variables", "values")

_Place: TypeAlias = tuple[str | int, ...]


def require_within_limits(request: object) -> None:
    """Of parsed JSON. No refusal quotes a value, which may be a secret."""
    _Inspection().look_at(request, (), _TEXT)


def require_short_address(size: int) -> None:
    if size > LONGEST_ADDRESS:
        raise Invalid(
            f"The names and words of this request take {size:,} bytes, and the limit is {LONGEST_ADDRESS:,}.",
            hint="Check what you gave as a name, or search for fewer words.",
        )


def too_large_a_body() -> Invalid:
    return Invalid(
        f"The request is over the limit of {LARGEST_BODY >> 20} MB.",
        hint="Send less at a time, or smaller images.",
    )


def is_too_deep(value: object, depth: int = 0) -> bool:
    """Of what a parser has made of a file, before code that calls itself for each level gets it."""
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return depth >= DEEPEST or any(is_too_deep(each, depth + 1) for each in inner)


def too_deep() -> Invalid:
    return Invalid(f"The request is nested over the limit of {DEEPEST} levels.", hint="Send a flatter one.")


class _Inspection:
    def __init__(self) -> None:
        self._values = 0

    def look_at(self, value: object, place: _Place, kind: _Kind) -> None:
        if isinstance(value, str):
            _require_fit_text(value, place, kind)
        elif isinstance(value, int | float):
            if not abs(value) <= LARGEST_NUMBER:  # nor is NaN
                raise Invalid(
                    f"{_named(place)} is not a number within the limit of ±{LARGEST_NUMBER:,}.",
                    hint="Give a smaller one.",
                )
        elif isinstance(value, list):
            self._count(len(value), place, kind)
            for index, item in enumerate(value):
                self.look_at(item, (*place, index), kind)
        elif isinstance(value, dict):
            self._count(len(value), place, kind)
            has_fields = not place or place[-1] not in _KEYED_BY_THE_USER
            for key, item in value.items():
                _require_fit_text(key, (*place, "(a key)"), _NAME)
                self.look_at(item, (*place, key), _KINDS.get(key, _TEXT) if has_fields else kind)

    def _count(self, items: int, place: _Place, kind: _Kind) -> None:
        if len(place) >= DEEPEST:
            raise too_deep()
        if items > kind.most_items:
            raise Invalid(
                f"{_named(place)} has {items:,} items, and the limit is {kind.most_items:,}.",
                hint="Send fewer at a time.",
            )
        self._values += items
        if self._values > MOST_VALUES:
            raise Invalid(
                f"The request has over {MOST_VALUES:,} values, which is the limit.",
                hint="Send fewer at a time.",
            )


def _require_fit_text(text: str, place: _Place, kind: _Kind) -> None:
    if len(text) > kind.longest:
        raise Invalid(
            f"{_named(place)} has {len(text):,} characters, and the limit is {kind.longest:,}.", kind.remedy
        )
    if not kind.is_prose and (unfit := _IN_NO_NAME.search(text)):
        raise Invalid(
            f"{_named(place)} has U+{ord(unfit[0]):04X}, which no name, path or command can hold.",
            hint="Take it out.",
        )


def _named(place: _Place) -> str:
    return ".".join(ascii(step)[:60].strip("'") for step in place) or "The request"
