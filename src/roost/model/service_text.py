"""Reading the `[service.NAME]` tables of a `roost.toml`.

They are read apart from the rest: a copy that was trusted before Services ran may hold anything
there, and a mistake in them must not cost a project its checks.
"""

import difflib
import re
from collections.abc import Callable, Mapping
from graphlib import CycleError
from typing import Any

from roost.model.errors import Invalid
from roost.model.project_file import Declared
from roost.model.project_text import Mistake, declared_in, values_in
from roost.model.project_values import as_command, as_folder, as_seconds, as_switch, as_text
from roost.model.services import Definition, Protocol, port_variable, with_dependencies
from roost.model.text import listed, one_line

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def services_in(text: str, name: str, beneath: Mapping[str, Definition]) -> dict[str, Definition]:
    """By name, laid over those of another file. `name` is this file's, for errors."""
    try:
        return _laid_over(beneath, declared_in(text, name).services)
    except Mistake as mistake:
        raise mistake.found_in(text, name) from None


def wholly_declared_in(text: str, name: str) -> Declared:
    """With its Services checked too, as a file must be before it is trusted."""
    services_in(text, name, {})
    return declared_in(text, name)


def definition_of(name: str, table: Mapping[str, Any], siblings: Mapping[str, Definition]) -> Definition:
    """For one that is in no file."""
    try:
        return _laid_over(siblings, {name: table})[name]
    except Mistake as mistake:
        what = mistake.what.replace(f" in [service.{name}]", "").replace(f"[service.{name}]", "it")
        raise Invalid(one_line(f"Can't add the Service: {what}."), one_line(mistake.hint)) from None


def _laid_over(
    beneath: Mapping[str, Definition], tables: Mapping[str, Mapping[str, Any]]
) -> dict[str, Definition]:
    own = {name: _definition(name, table) for name, table in tables.items()}
    whole = {name: each for name, each in {**beneath, **own}.items() if each}
    for name, definition in own.items():
        if definition:
            _require_own_variable(name, whole)
            _require_dependencies(definition, whole)
        elif needing := [each.name for each in whole.values() if name in each.after]:
            what = f"[service.{name}] is switched off, but {listed(needing)} can't start without it"
            raise Mistake(("service", name), what, "Switch it on, or take it out of after.")
    return whole


def _definition(name: str, table: Mapping[str, Any]) -> Definition | None:
    keys = ("service", name)
    if not _NAME.fullmatch(name):
        hint = "Use up to 60 ASCII letters, digits, dashes and underscores."
        raise Mistake(keys, f"{name!r} can't be the name of a Service", hint)
    values = values_in(keys, dict(table), _KEYS)
    if not values.pop("enabled", True):
        return None
    if not values.get("run"):
        raise Mistake(keys, f"[service.{name}] has no command", 'Give it one, like run = "npm run dev".')
    protocol = _protocol(keys, values)
    return Definition(name, protocol=protocol, **values)


def _protocol(keys: tuple[str, str], values: dict[str, Any]) -> Protocol | None:
    """Takes the keys that say so out of `values`."""
    http, https, has_port = values.pop("http", None), values.pop("https", None), values.pop("port", True)
    title, has_path = f"[service.{keys[1]}]", "ready" in values
    if http and https:
        raise Mistake((*keys, "https"), f"{title} is both http and https", "Keep one.")
    if not has_port and (http or https or has_path):
        raise Mistake((*keys, "port"), f"{title} speaks HTTP, but has no port", "Let it have a port.")
    if has_path and http is False and not https:
        raise Mistake((*keys, "ready"), f"{title} is ready by a path, but speaks no HTTP", "Keep one.")
    if not has_port:
        return None
    return "https" if https else "http" if http or has_path else "tcp"


def _require_own_variable(name: str, whole: Mapping[str, Definition]) -> None:
    for other in whole:
        if other != name and port_variable(other) == port_variable(name):
            what = f"{name} and {other} would share the variable {port_variable(name)}"
            raise Mistake(("service", name), what, "Rename one of them.")


def _require_dependencies(definition: Definition, whole: Mapping[str, Definition]) -> None:
    keys = ("service", definition.name, "after")
    for name in definition.after:
        if name not in whole:
            near = difflib.get_close_matches(name, whole.keys() - {definition.name}, 1)
            what = f"[service.{definition.name}] comes after {name}, which is no Service, or is switched off"
            raise Mistake(keys, what, f"Did you mean {near[0]}?" if near else "Define it, or take it out.")
    try:
        with_dependencies([definition.name], whole)
    except CycleError as error:
        if definition.name in (circle := error.args[1]):
            what = f"Services wait for each other: {' after '.join(reversed(circle))}"
            raise Mistake(keys, what, "Take one of them out of after.") from None


def _has_port(value: object) -> bool:
    if not isinstance(value, bool):
        raise Invalid(
            "can't be chosen, since each worktree needs its own",
            hint="Have the command listen on $PORT. For a Service with no port, write port = false.",
        )
    return value


def _path(value: object) -> str:
    path = as_text(value, '"/health"')
    if not re.fullmatch(r"/[!-~]{0,2000}", path):
        raise Invalid("is no HTTP path", hint='Write it like "/health", in ASCII and without spaces.')
    return path


def _names(value: object) -> tuple[str, ...]:
    names = value if isinstance(value, list) else [value]
    return tuple(dict.fromkeys(as_text(each, '["db", "api"]') for each in names))


_KEYS: dict[str, Callable[[Any], Any]] = {
    "run": as_command,
    "http": as_switch,
    "https": as_switch,
    "port": _has_port,
    "ready": _path,
    "dir": as_folder,
    "after": _names,
    "timeout": as_seconds,
    "autostart": as_switch,
    "restart": as_switch,
    "enabled": as_switch,
}
