"""Reading a preset's two files. What isn't understood is a mistake, and never passed over."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Any, get_args

from roost.model.errors import Invalid
from roost.model.presets.records import LARGEST, Field, FieldType, Icon, Needs, Preset, Starts
from roost.model.presets.template import Slip, Template, template_of
from roost.model.project_values import UNSEEN
from roost.model.text import listed, one_line
from roost.model.toml_text import decoded, line_of, tables_in

_MOST_FIELDS, _MOST_ENTRIES = 30, 100
_FIELD_NAME = re.compile(r"[a-z][a-z0-9_-]{0,39}")
_THE_USERS_SAY = {
    *("run", "command", "setup", "hooks", "approvals", "arguments", "args", "env", "environment"),
    *("harness", "agent", "model", "effort", "land", "vault", "vaults", "worktree"),
}
_ONLY_FOR = {"choices": "choice", "editable": "vault", "base": "branch"}

_Keys = tuple[str, ...]
_Reader = Callable[[Any], Any]


class _Mistake(Exception):
    def __init__(self, keys: _Keys, what: str, hint: str) -> None:
        self.keys, self.what, self.hint = keys, what, hint


@lru_cache(maxsize=256)
def preset_in(form: bytes, form_file: str, prompt: bytes, prompt_file: str) -> Preset:
    """The files' names are for errors."""
    form_text = _text_of(form, form_file)
    try:
        values = _form(tables_in(form_text, form_file))
    except _Mistake as mistake:
        lines = (line_of(form_text, mistake.keys[:end]) for end in range(len(mistake.keys), 0, -1))
        raise _fault(form_file, next(filter(None, lines), 1), mistake.what, mistake.hint) from None
    if not (prompt_text := _text_of(prompt, prompt_file)).strip():
        raise _fault(prompt_file, 1, "there is no prompt", "Write what the agent is to be told.")
    try:
        return Preset(prompt=template_of(prompt_text, [*_names(values["fields"])]), **values)
    except Slip as slip:
        raise _fault(prompt_file, slip.line, slip.what, slip.hint) from None


def _text_of(data: bytes, file: str) -> str:
    if len(data) > LARGEST:
        raise Invalid(f"{file} is larger than {LARGEST // 1024} KB.", hint="Put the rest in a skill.")
    text = decoded(data, file).replace("\r\n", "\n")
    if unseen := UNSEEN.search(text):
        what = f"there is an invisible character, U+{ord(unseen[0]):04X}"
        raise _fault(file, text.count("\n", 0, unseen.start()) + 1, what, "Remove it.")
    return text


def _fault(file: str, line: int, what: str, hint: str) -> Invalid:
    return Invalid(one_line(f"In {file}, line {line}: {what}."), one_line(hint))


def _names(fields: tuple[Field, ...]) -> Iterator[str]:
    for field in fields:
        yield field.name
        if field.type == "vault":
            yield f"{field.name}.path"
    yield "project"


def _form(tables: dict[str, Any]) -> dict[str, Any]:
    values = _values((), tables, _TOP)
    if not values.get("title"):
        raise _Mistake(("title",), "the preset has no title", 'Begin the file with title = "What it does".')
    if len(named := values.pop("field", {})) > _MOST_FIELDS:
        raise _Mistake(("field",), f"there are over {_MOST_FIELDS} fields", "Make two presets of it.")
    fields = values["fields"] = tuple(_field(name, table) for name, table in named.items())
    needs = values["needs"] = Needs(**_values(("needs",), values.get("needs", {}), _NEEDS))
    if "subject" in values:
        values["subject"] = _subject(values["subject"], fields)
    _check_roles(values.get("starts", "session"), fields)
    if values.get("starts") == "proposal" and needs.readonly:
        raise _Mistake(("needs", "readonly"), "a proposal can't be carried out in Readonly", "Remove it.")
    return values


def _subject(text: str, fields: tuple[Field, ...]) -> Template:
    try:
        return template_of(text, [*_names(fields)])
    except Slip as slip:
        raise _Mistake(("subject",), slip.what, slip.hint) from None


def _check_roles(starts: Starts, fields: tuple[Field, ...]) -> None:
    taken: dict[str, str] = {}
    for field in fields:
        keys = ("field", field.name)
        if field.role and taken.setdefault(field.role, field.name) != field.name:
            raise _Mistake(keys, f"{taken[field.role]} already chooses the {field.role}", "Keep one of them.")
        if field.role == "branch" and starts == "proposal":
            raise _Mistake(keys, "a proposal gets a branch of its own", "Add base = true to start from one.")
    if starts == "review" and not {"worktree", "branch"} & set(taken):
        hint = 'Add a field with type = "worktree" or "branch".'
        raise _Mistake(("starts",), "no field says what to review", hint)


def _field(name: str, table: object) -> Field:
    keys = ("field", name)
    if not _FIELD_NAME.fullmatch(name) or name == "project":
        hint = "Use small letters, digits and dashes, and not the name project, which roost fills in."
        raise _Mistake(keys, f"{name[:40]!r} can't be the name of a field", hint)
    values = _values(keys, table, _FIELD)
    kind = values.get("type", "text")
    for key, owner in _ONLY_FOR.items():
        if key in values and kind != owner:
            raise _Mistake((*keys, key), f"only a {owner} has {key}", f'Remove it, or add type = "{owner}".')
    if kind == "choice" and not values.get("choices"):
        raise _Mistake(keys, f"{name} has nothing to choose from", 'Add choices = ["One", "Another"].')
    try:
        values["default"] = _default(kind, values)
    except Invalid as fault:
        raise _Mistake((*keys, "default"), f"the default of {name} {fault.message}", fault.hint) from None
    label = values.pop("label", "") or re.sub("[_-]", " ", name).capitalize()
    return Field(name, label, **values)


def _default(kind: FieldType, values: Mapping[str, Any]) -> str | bool:
    if "default" not in values:
        return False if kind == "switch" else ""
    if kind == "switch":
        return _switch(values["default"])
    if kind in ("vault", "worktree", "branch"):
        raise Invalid(f"would choose a {kind} for the user", hint="Remove it: they pick one in the form.")
    default = _text(values["default"]) if kind == "long-text" else _line(500)(values["default"])
    if kind == "choice" and default not in values["choices"]:
        raise Invalid("is none of its choices", hint=f"Choose from {listed(values['choices'])}.")
    return default


def _values(keys: _Keys, table: object, readers: Mapping[str, _Reader]) -> dict[str, Any]:
    where = f"[{'.'.join(keys)}]" if keys else "a preset"
    if not isinstance(table, dict):
        raise _Mistake(keys, f"{keys[-1]} must be a table", "Write [field.NAME], and its keys under that.")
    values = {}
    for key, value in table.items():
        if key not in readers:
            raise _Mistake((*keys, key), f"{where} has no key named {key[:40]}", _instead(key, readers))
        try:
            values[key] = readers[key](value)
        except Invalid as fault:
            raise _Mistake((*keys, key), f"{key} {fault.message}", fault.hint) from None
    return values


def _instead(key: str, known: Mapping[str, _Reader]) -> str:
    if key in _THE_USERS_SAY:
        return "Remove it: that is chosen by whoever starts it. A field can ask for a vault or a worktree."
    if key in _TOP and not (key == "description" and known is _FIELD):
        return "Move it above the first table."
    near = difflib.get_close_matches(key.lower(), known, 1)
    return f"Did you mean {near[0]}?" if near else f"Choose from {listed(known)}."


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise Invalid("must be text", hint="Put it in quotes.")
    if unseen := UNSEEN.search(value):
        hint = "Remove it. If you typed a backslash, put the text in single quotes."
        raise Invalid(f"has an invisible character, U+{ord(unseen[0]):04X}", hint)
    return value.strip()


def _line(longest: int) -> Callable[[object], str]:
    def read(value: object) -> str:
        if len(line := " ".join(_text(value).split())) > longest:
            raise Invalid(f"is over {longest} characters", hint="Shorten it.")
        return line

    return read


def _one_of(words: Any) -> _Reader:
    def read(value: object) -> str:
        if (word := re.sub("[ _]", "-", _line(40)(value).lower())) not in get_args(words):
            raise Invalid(f"can't be {word!r}", hint=f"Choose from {listed(get_args(words), 20)}.")
        return word

    return read


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise Invalid("must be true or false", hint="Write one of those, without quotes.")
    return value


def _several(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or len(value) > _MOST_ENTRIES:
        raise Invalid(f"must be a list, of up to {_MOST_ENTRIES}", hint='Write it like ["one", "another"].')
    if not all(entries := [*map(_line(200), value)]):
        raise Invalid("has an empty entry", hint="Remove it.")
    return tuple(dict.fromkeys(entries))


def _table(example: str) -> _Reader:
    def read(value: object) -> object:
        if not isinstance(value, dict):
            raise Invalid("must be a table", hint=f"Write {example}, and its keys under that.")
        return value

    return read


_TOP: dict[str, _Reader] = {
    "title": _line(60),
    "description": _line(300),
    "icon": _one_of(Icon),
    "starts": _one_of(Starts),
    "subject": _line(200),
    "needs": _table("[needs]"),
    "field": _table("[field.NAME]"),
}
_NEEDS: dict[str, _Reader] = {"readonly": _switch, "git": _switch, "skills": _several}
_FIELD: dict[str, _Reader] = {
    "type": _one_of(FieldType),
    "label": _line(60),
    "help": _line(300),
    "default": lambda value: value,
    "required": _switch,
    "choices": _several,
    "editable": _switch,
    "base": _switch,
}
