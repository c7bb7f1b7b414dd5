"""Changing one member of a JSON object, and no other byte of the text. The text must be valid JSON."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_GAP = re.compile(r"[ \t\r\n:,]*")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    name: str
    start: int
    value: int
    end: int


def with_member(text: str, path: Sequence[str], value: object) -> str:
    """Every object on the way to the member must exist."""
    opening, members, closing = _object_at(text, path[:-1])
    if present := _named(members, path[-1]):
        return text[: present.value] + _spelled(text, value, len(path)) + text[present.end :]
    member = f"{_line_break(text, len(path))}{json.dumps(path[-1])}: {_spelled(text, value, len(path))}"
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    return text[: opening + 1] + member + _line_break(text, len(path) - 1) + text[closing:]


def without_member(text: str, path: Sequence[str]) -> str:
    opening, members, closing = _object_at(text, path[:-1])
    if not (present := _named(members, path[-1])):
        return text
    if len(members) == 1:
        return text[: opening + 1] + text[closing:]
    if index := members.index(present):
        return text[: members[index - 1].end] + text[present.end :]
    return text[: present.start] + text[members[1].start :]


def _object_at(text: str, path: Sequence[str]) -> tuple[int, list[_Member], int]:
    opening = text.index("{")
    members, closing = _members(text, opening)
    for name in path:
        opening = {member.name: member.value for member in members}[name]
        members, closing = _members(text, opening)
    return opening, members, closing


def _members(text: str, opening: int) -> tuple[list[_Member], int]:
    members = []
    position = _after_gap(text, opening + 1)
    while text[position] != "}":
        name, after_name = _DECODER.raw_decode(text, position)
        value = _after_gap(text, after_name)
        members.append(_Member(name, position, value, _DECODER.raw_decode(text, value)[1]))
        position = _after_gap(text, members[-1].end)
    return members, position


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position


def _named(members: Sequence[_Member], name: str) -> _Member | None:
    """Of two with one name, parsers take the last."""
    return next((member for member in reversed(members) if member.name == name), None)


def _layout(text: str) -> tuple[str, str]:
    """The line ending and one step of indentation. Both are empty for an object on one line."""
    if first := re.match(r'[^{]*\{\s*?(\r?\n)([ \t]*)"', text):
        return first[1], first[2]
    return ("", "") if '"' in text else ("\n", "  ")


def _line_break(text: str, depth: int) -> str:
    ending, step = _layout(text)
    return ending + step * depth


def _spelled(text: str, value: object, depth: int) -> str:
    ending, step = _layout(text)
    spelled = json.dumps(value, indent=step if ending else None, ensure_ascii=False)
    return spelled.replace("\n", _line_break(text, depth))
