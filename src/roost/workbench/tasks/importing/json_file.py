"""The records of a JSON file, or of one with a JSON value a line."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from roost.model.errors import Invalid
from roost.model.input_limits import is_too_deep
from roost.workbench.tasks.importing.columns import Record, column_named, folded
from roost.workbench.tasks.importing.notices import Notices, quoted

_TASK_LISTS = ("tasks", "issues", "todos", "cards")
_CONTAINERS = (*_TASK_LISTS, "items", "nodes", "data", "results", "records")
_STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'
# What is never closed is taken to the end in one go, or each quote in it would be tried as an opening.
_KEPT = r'"(?:[^"\\]|\\.)*+"?|/\*(?!.*?\*/).*'
_COMMENT = re.compile(rf"({_KEPT})|//[^\n]*|/\*.*?\*/", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_KEPT})|,(?=\s*[\]}}])", re.DOTALL)
_GAP = re.compile(r"[\s,:]*")


def is_strings(text: str) -> bool:
    return all(re.fullmatch(_STRING, line.strip()) for line in text.split("\n") if line.strip())


def read(text: str, notices: Notices) -> list[Record]:
    # Editors allow comments and a last comma. Blanked, they leave every position as it was.
    for allowance in (_COMMENT, _LAST_COMMA):
        text = allowance.sub(lambda found: found[1] or re.sub(r".", " ", found[0]), text)
    try:
        values = list(_values(text, 0))
        if is_too_deep([value for _, value in values]):
            raise RecursionError
        tasks = [task for start, value in values for task in _tasks(text, start, value, notices)]
    except json.JSONDecodeError as error:
        rest = quoted(text[error.pos :].strip().split("\n")[0])
        raise Invalid(
            f"Line {error.lineno} is not valid JSON at {rest}: {error.msg.removesuffix(' at')}.",
            hint="Mend it. JSON has double quotes around text, and commas between values.",
        ) from None
    except (RecursionError, ValueError):
        raise Invalid("It is nested too deeply, or has too long a number.", hint="Simplify it.") from None
    breaks = [found.start() for found in re.finditer("\n", text)]
    lines = [bisect_left(breaks, start) + 1 for start, _ in tasks]
    is_one_a_line = len(set(lines)) == len(lines)
    return [
        _record(task, f"line {line}" if is_one_a_line else f"item {number} on line {line}")
        for number, (line, (_, task)) in enumerate(zip(lines, tasks, strict=True), start=1)
    ]


class _Object(dict[str, Any]):
    """Keeps a name that is given twice, of which a `dict` would silently lose one value."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__(pairs)
        self.pairs = pairs


_DECODER = json.JSONDecoder(object_pairs_hook=_Object, strict=False)


def _values(text: str, position: int) -> Iterator[tuple[int, Any]]:
    """Each value from here to the end of its container, with its position. Names count as values."""
    is_inside = position > 0
    while (gap := _GAP.match(text, position)) and (position := gap.end()) < len(text):
        if is_inside and text[position] in "]}":
            return
        value, end = _DECODER.raw_decode(text, position)
        yield position, value
        position = end


def _tasks(text: str, start: int, value: object, notices: Notices) -> list[tuple[int, object]]:
    if isinstance(value, list):
        return list(_values(text, start + 1))
    if not isinstance(value, dict):
        return [(start, value)]
    # With a title it is a task, whose "items" or "data" are its own, unless it plainly lists tasks.
    columns = [column_named(name) for name, inner in value.items() if isinstance(inner, str)]
    has_title = any(column and column.field == "title" for column in columns)
    containers = _TASK_LISTS if has_title else _CONTAINERS
    parts = list(_values(text, start + 1))
    inner = [
        (name, *part)
        for (_, name), part in zip(parts[::2], parts[1::2], strict=True)
        if folded(name) in containers and isinstance(part[1], list | dict)
    ]
    if not inner:
        return [(start, value)]
    for name in value:
        if all(name != container for container, _, _ in inner):
            notices.add(f"Left out {quoted(name)}, which is beside the tasks")
    return [task for _, position, tasks in inner for task in _tasks(text, position, tasks, notices)]


def _record(task: object, where: str) -> Record:
    if isinstance(task, str):
        return Record(where, [("title", task)])
    if not isinstance(task, _Object):
        raise Invalid(
            f"{where.capitalize()}: {quoted(json.dumps(task))} is no task.",
            hint='Write each task as its title, or as an object like {"title": "…"}.',
        )
    cells = []
    for name, value in task.pairs:
        # Jira's API keeps all but the key under "fields", and a GitHub project its issue under "content".
        if name in ("fields", "content") and isinstance(value, _Object):
            cells += [pair for pair in value.pairs if not (pair[0] in task and column_named(pair[0]))]
        else:
            cells.append((name, value))
    return Record(where, cells)
