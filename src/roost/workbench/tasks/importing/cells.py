"""A cell's or a JSON member's value as the text, the names or the steps that a field wants."""

import json
import re
from contextlib import suppress

from roost.model.errors import Invalid
from roost.model.input_limits import is_too_deep
from roost.model.tasks import Step
from roost.model.text import as_unicode, one_line
from roost.workbench.tasks.importing.columns import column_named, folded
from roost.workbench.tasks.importing.decoding import as_typed
from roost.workbench.tasks.importing.items import item_in
from roost.workbench.tasks.importing.notices import quoted
from roost.workbench.tasks.importing.vocabulary import tick_in

_PLACEHOLDERS = {"-", "--", "\u2013", "\u2014", "n/a", "#n/a", "na", "null", "none", "nan", "nat", "\\n"}
# Trackers' APIs give a label, a state or a user as an object.
_NAMING_KEYS = ("key", "identifier", "name", "login", "displayName", "title", "text")


def is_empty(value: object) -> bool:
    return value is None or value in ([], {}) or (isinstance(value, str) and not value.strip())


def is_placeholder(value: object) -> bool:
    """What stands for "nothing" where a date, a length of time or a name would be."""
    return isinstance(value, str | float) and str(value).strip().lower() in _PLACEHOLDERS


def as_text(value: object) -> str:
    match value:
        case str():
            return as_typed(as_unicode(value)).replace("\0", "").strip()
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case int() | float():
            return str(value)
        case [only]:
            return as_text(only)
        case dict() if names := [value[key] for key in _NAMING_KEYS if isinstance(value.get(key), str)]:
            return as_text(names[0])
    raise Invalid(
        f"{quoted(json.dumps(value, ensure_ascii=False))} is not text.", hint="Give it as a string."
    )


def as_paragraphs(value: object) -> str:
    return "\n".join(map(as_text, value)) if isinstance(value, list) else as_text(value)


def as_names(value: object) -> list[str]:
    """In an array each is whole; in text, commas, semicolons, bars and line breaks part them."""
    parts = _as_array(value)
    if parts is None:
        parts = list(re.split(r"[,;|\n]", as_text(value)))
    return [one_line(as_text(part)) for part in parts if not is_empty(part)]


def as_steps(value: object) -> list[Step]:
    """In text there is one a line, as they are sentences that may hold commas."""
    parts = _as_array(value)
    if parts is not None:
        steps = [_step(part) for part in parts if not is_empty(part)]
    elif isinstance(value, dict):
        steps = [_step(value)]
    else:
        items = [(item_in(line), line) for line in as_text(value).split("\n")]
        steps = [Step(item.text, item.box == "x") if item else Step(one_line(line)) for item, line in items]
    return [step for step in steps if step.text]


def _step(value: object) -> Step:
    if not isinstance(value, dict):
        return Step(one_line(as_text(value)))
    fields = {
        column.field: inner
        for name, inner in value.items()
        if (column := column_named("title" if folded(name) == "step" else name)) and not is_empty(inner)
    }
    state = as_text(fields.get("done", fields.get("status", False)))
    done = tick_in(state)
    if done is None and "done" in fields:
        raise Invalid(f"{quoted(state)} is neither yes nor no.", hint="Write true or false.")
    is_done = done or folded(state) in ("complete", "completed", "closed")
    return Step(one_line(as_text(fields.get("title", value))), is_done)


def _as_array(value: object) -> list[object] | None:
    match value:
        case list():
            return value
        case {"nodes": list(nodes)}:
            return nodes
        case str() if re.match(r'\s*\[\s*["{\]]', value):
            with suppress(ValueError, RecursionError):
                return None if is_too_deep(parts := json.loads(value)) else list(parts)
        case str() if re.fullmatch(r"\[('[^'\\]*'(, )?)+\]", value):  # as Python prints a list
            return list(re.findall(r"'([^']*)'", value))
    return None
