"""Reading HagiCode's list of a project's repositories. Only their paths and URLs matter to roost."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from roost.model.errors import Invalid
from roost.model.names import slug
from roost.model.project_values import child_folder, child_url
from roost.model.repos import CHILD_NAME, MOST_CHILDREN, Child, clash_with
from roost.model.text import one_line
from roost.model.yaml_text import NotYaml, nodes_in, pairs_of, scalar_of

if TYPE_CHECKING:
    from yaml import Node

MONOSPECS = ".hagicode/monospecs.yaml"

_Value = TypeVar("_Value")
_NULL = "tag:yaml.org,2002:null"
_EXAMPLE = "Under `repositories:`, write `- path: FOLDER` for each."


class _Mistake(Exception):
    def __init__(self, node: Node | None, what: str, hint: str) -> None:
        self.line, self.what, self.hint = node.start_mark.line + 1 if node else 1, what, hint


@lru_cache(maxsize=32)
def children_in(text: str, name: str) -> tuple[Child, ...]:
    """`name` is the file's, for errors."""
    try:
        return _children(nodes_in(text))
    except _Mistake as mistake:
        line, what, hint = mistake.line, mistake.what, mistake.hint
    except NotYaml as error:
        line = error.line or 1
        what, hint = "this is not valid YAML", "Indent with spaces, and close each quote and bracket."
    raise Invalid(one_line(f"In {name}, line {line}: {what}."), hint)


def _children(document: Node | None) -> tuple[Child, ...]:
    if not (listing := _fields(document).get("repositories")):
        raise _Mistake(document, "there is no list named repositories", _EXAMPLE)
    entries = [] if listing.tag == _NULL else listing.value
    if not isinstance(entries, list) or getattr(listing, "id", None) == "mapping":
        raise _Mistake(listing, "repositories is not a list", _EXAMPLE)
    if len(entries) > MOST_CHILDREN:
        raise _Mistake(listing, f"there are over {MOST_CHILDREN} repositories", "List fewer.")
    found = [(entry, *_path_and_url(entry)) for entry in entries]
    last_parts = Counter(posixpath.basename(path).casefold() for _, path, _ in found)
    children: list[Child] = []
    for entry, path, url in found:
        last = posixpath.basename(path)
        name = last if last_parts[last.casefold()] == 1 else path.replace("/", "-")
        child = Child(name if CHILD_NAME.fullmatch(name) else slug(name), path, url)
        if other := clash_with(child, children):
            raise _Mistake(entry, f"{path} overlaps with {other.path}", "Give each a folder of its own.")
        children.append(child)
    return tuple(children)


def _path_and_url(entry: Node) -> tuple[str, str | None]:
    fields = _fields(entry)
    if not (path := _read(fields, "path", child_folder)):
        raise _Mistake(entry, "this repository has no path", _EXAMPLE)
    return path, _read(fields, "url", child_url)


def _fields(node: Node | None) -> dict[str, Node]:
    fields: dict[str, Node] = {}
    for key, value in pairs_of(node):
        if (name := scalar_of(key)) in fields:
            raise _Mistake(key, f"{name} is there twice", "Keep one, or begin a new entry with a dash.")
        if name is not None:
            fields[name] = value
    return fields


def _read(fields: dict[str, Node], key: str, reader: Callable[[object], _Value]) -> _Value | None:
    if not (node := fields.get(key)) or node.tag == _NULL:
        return None
    try:
        return reader(node.value)
    except Invalid as fault:
        raise _Mistake(node, f"{key} {fault.message}", fault.hint) from None
