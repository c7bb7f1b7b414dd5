"""Reading the text of a `roost.toml`. What it doesn't understand is a mistake, and never passed over."""

import difflib
import re
from collections.abc import Callable, Collection, Mapping
from functools import lru_cache
from typing import Any

from roost.model.errors import Invalid
from roost.model.project_file import Check, Declared
from roost.model.project_values import (
    as_command,
    as_files,
    as_folder,
    as_globs,
    as_seconds,
    as_switch,
    as_text,
    child_folder,
    child_url,
)
from roost.model.repos import CHILD_NAME, MOST_CHILDREN, Child, clash_with
from roost.model.text import listed, one_line
from roost.model.toml_text import decoded, line_of, tables_in

LARGEST = 64 * 1024  # bytes; a user has to read it all to trust it
_NAME = re.compile(r"\w[\w.:/+@-]*( [\w.:/+@-]+)*")
_OTHER_WORDS = {
    **dict.fromkeys(("command", "cmd", "script", "exec", "commands"), "run"),
    **dict.fromkeys(("cwd", "directory", "folder", "workdir", "working-directory"), "dir"),
    **dict.fromkeys(("test", "tests", "lint"), "check"),
    **dict.fromkeys(("skip", "disabled"), "enabled"),
    "install": "setup",
    **dict.fromkeys(("repos", "repository", "repositories"), "repo"),
    "branch": "base",
    **dict.fromkeys(("depends", "depends_on", "depends-on", "needs", "requires"), "after"),
    **dict.fromkeys(("health", "healthcheck", "readiness"), "ready"),
}


class Mistake(Exception):
    def __init__(self, keys: tuple[str, ...], what: str, hint: str) -> None:
        self.keys, self.what, self.hint = keys, what, hint

    def found_in(self, text: str, name: str) -> Invalid:
        line = line_of(text, self.keys)
        where = f"{name}, line {line}" if line else name
        return Invalid(one_line(f"In {where}: {self.what}."), one_line(self.hint))


def text_of(data: bytes, name: str, largest: int = LARGEST) -> str:
    """The same however the file was saved, so that a checkout's line endings need no new approval."""
    if len(data) > largest:
        raise Invalid(f"{name} is larger than {largest // 1024} KB.", hint="Move long commands into scripts.")
    return decoded(data, name).replace("\r\n", "\n")


@lru_cache(maxsize=128)
def declared_in(text: str, name: str) -> Declared:
    """`name` is the file's, for errors."""
    try:
        return _declared(tables_in(text, name))
    except Mistake as mistake:
        raise mistake.found_in(text, name) from None


def _declared(tables: dict[str, Any]) -> Declared:
    for key in tables:
        if key in {*_SETUP, *_CHECK}:
            raise Mistake((key,), f"{key} is in no table", "Put it under [setup] or [check.NAME].")
        _require_known((key,), ("setup", "check", "service", "repo"), f"there is no table named {key}")
    setup = values_in(("setup",), tables.get("setup", {}), _SETUP)
    if "run" in setup:
        setup["run"] = setup["run"] or None
    checks = {name: _check(name, table) for name, table in _named("check", tables).items()}
    return Declared(setup, checks, _named("service", tables), _children(_named("repo", tables)))


def _named(kind: str, tables: dict[str, Any]) -> dict[str, dict[str, Any]]:
    named = tables.get(kind, {})
    first_line = 'path = "FOLDER"' if kind == "repo" else 'run = "COMMAND"'
    example = f"Write [{kind}.NAME], and under it {first_line}."
    if not isinstance(named, dict):
        raise Mistake((kind,), f"each {kind} needs a table with its name", example)
    for name, table in named.items():
        if not isinstance(table, dict):
            raise Mistake((kind, name), f"{name} is not in a table that names its {kind}", example)
        if not (CHILD_NAME if kind == "repo" else _NAME).fullmatch(name) or len(name) > 60:
            hint = "Use up to 60 letters, digits and dashes."
            raise Mistake((kind, name), f"{name!r} can't be the name of a {kind}", hint)
    return named


def _check(name: str, table: dict[str, Any]) -> Check | None:
    keys = ("check", name)
    for inner, value in table.items():
        if isinstance(value, dict) and "run" in value:
            hint = f"Write [check.{name}-{inner}]."
            raise Mistake((*keys, inner), "a dot in a check's name makes a table within a table", hint)
    values = values_in(keys, table, _CHECK)
    if not values.pop("enabled", True):
        return None
    if not values.get("run"):
        hint = 'Give it run = "COMMAND", or switch it off with enabled = false.'
        raise Mistake(keys, f"[check.{name}] has no command", hint)
    return Check(name, **values)


def _children(tables: dict[str, dict[str, Any]]) -> tuple[Child, ...]:
    children: list[Child] = []
    for name, table in tables.items():
        keys = ("repo", name)
        child = Child(name, **{"path": name, **values_in(keys, table, _REPO)})
        if other := clash_with(child, children):
            hint = "Give each a name and a folder of its own."
            raise Mistake(keys, f"[repo.{name}] overlaps with [repo.{other.name}]", hint)
        if len(children) == MOST_CHILDREN:
            raise Mistake(keys, f"there are over {MOST_CHILDREN} repositories", "List fewer.")
        children.append(child)
    return tuple(children)


def values_in(
    keys: tuple[str, ...], table: object, readers: Mapping[str, Callable[[Any], Any]]
) -> dict[str, Any]:
    title = f"[{'.'.join(keys)}]"
    if not isinstance(table, dict):
        raise Mistake(keys, f"{keys[-1]} must be one table", f'Write {title}, and under it run = "COMMAND".')
    values = {}
    for key, value in table.items():
        _require_known((*keys, key), readers, f"{title} has no key named {key}")
        try:
            values[key] = readers[key](value)
        except Invalid as fault:
            raise Mistake((*keys, key), f"{key} in {title} {fault.message}", fault.hint) from None
    return values


def _require_known(keys: tuple[str, ...], known: Collection[str], what: str) -> None:
    if keys[-1] in known:
        return
    typed = keys[-1].lower()
    meant = _OTHER_WORDS.get(typed)
    near = [meant] if meant in known else difflib.get_close_matches(typed, known, 1)
    raise Mistake(keys, what, f"Did you mean {near[0]}?" if near else f"Choose from {listed(known)}.")


_SETUP: dict[str, Callable[[Any], Any]] = {"copy": as_files, "run": as_command, "timeout": as_seconds}
_CHECK: dict[str, Callable[[Any], Any]] = {
    "run": as_command,
    "timeout": as_seconds,
    "dir": as_folder,
    "paths": as_globs,
    "enabled": as_switch,
}
_REPO: dict[str, Callable[[Any], Any]] = {
    "path": child_folder,
    "url": child_url,
    "base": lambda value: as_text(value, '"main"') or None,
}
