"""A folder of a project, and what its files suggest."""

import json
import posixpath
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from roost.model.errors import Invalid
from roost.model.toml_text import tables_in


@dataclass(frozen=True)
class Suggestion:
    setup: str | None = None
    checks: Mapping[str, str] = field(default_factory=dict)  # commands, by name
    covers_subfolders: bool = False  # of the same kind, as a workspace does
    shared: tuple[str, ...] = ()  # files at the top that its checks depend on too
    remark: str | None = None


@dataclass(frozen=True)
class Folder:
    paths: frozenset[str]  # all of the project's, from its top
    read: Callable[[str], bytes]
    path: str = ""

    @property
    def top(self) -> "Folder":
        return replace(self, path="")

    def has(self, *names: str) -> bool:
        """Any of them."""
        return any(posixpath.join(self.path, name) in self.paths for name in names)

    def has_folder(self, *names: str) -> bool:
        starts = tuple(posixpath.join(self.path, name, "") for name in names)
        return any(path.startswith(starts) for path in self.paths)

    def text(self, *names: str) -> str:
        """Of those that exist, one after the other."""
        found = (self.read(posixpath.join(self.path, name)) for name in names if self.has(name))
        return "\n".join(data.decode("utf-8-sig", errors="replace") for data in found)

    def table(self, name: str, *keys: str) -> dict[str, Any]:
        """From JSON or TOML. It is empty if the file is broken, since a draft is only a guess."""
        try:
            text = self.text(name)
            found = json.loads(text) if name.endswith(".json") else tables_in(text, name)
        except (ValueError, RecursionError, Invalid):
            return {}
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        return found if isinstance(found, dict) else {}
