"""The settings file. People edit it by hand, so roost keeps their comments and names their mistakes."""

import os
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from roost.model.errors import Invalid
from roost.model.setting_types import Setting, Settings, Value, setting_named
from roost.model.toml_text import decoded, tables_in

LARGEST_SETTINGS = 2**20  # bytes
_USUAL_SIZE = 2**14

# By a project's name, the values of its organization.
Inheritance: TypeAlias = Callable[[str], Mapping[str, Value]]


@dataclass
class _Contents:
    # By project name; None is for all projects.
    values: dict[str | None, dict[str, Value]] = field(default_factory=dict)
    faults: list[Invalid] = field(default_factory=list)


class SettingsFile:
    """Read again whenever it changes, so no setting needs a restart."""

    def __init__(
        self,
        path: str,
        known: Sequence[Setting[Value]],
        named_by_user: Callable[[str], Sequence[Setting[Value]]] = lambda _: (),
        inherited_by: Inheritance = lambda _: {},
    ) -> None:
        """`named_by_user` gives the settings that a key may mean, where a part of it is free to choose."""
        self.path = Path(path)
        self._known = known
        self._named_by_user = named_by_user
        self._inherited_by = inherited_by
        self._bytes = b""
        self._contents = _Contents()

    def checked(self, project: str | None = None) -> Settings:
        """For what a user asks: refuses while the file has a mistake."""
        if faults := self._read().faults:
            raise faults[0]
        return self.usable(project)

    def usable(self, project: str | None = None) -> Settings:
        """For what must go on regardless, such as checkpoints: a mistake leaves the default."""
        inherited = self._inherited_by(project) if project else {}
        values = self._read().values
        return Settings({**values.get(None, {}), **inherited, **values.get(project, {})})

    def chosen(self, project: str | None) -> Mapping[str, Value]:
        return self._read().values.get(project, {})

    def named(self, key: str) -> Setting[Value]:
        return setting_named(key, [*self._known, *self._named_by_user(key)])

    def listed(self) -> list[Setting[Value]]:
        """Of those that the user names, only the ones that are set."""
        named = (setting for key in self.chosen(None) for setting in self._named_by_user(key))
        return [*self._known, *named]

    def set(self, key: str, value: object | None, project: str | None = None) -> None:
        """Change one key and leave the rest of the file as it is. None removes it, known or not."""
        import tomlkit  # only here: the server starts sooner without it

        text = decoded(self._current_bytes(), str(self.path))
        tables_in(text, str(self.path))
        document = tomlkit.parse(text)
        parts = [*(["projects", project] if project else []), *key.split(".")]
        if value is None:
            if not _remove(document, parts):
                self.named(key)
                return
        else:
            accepted = self._setting(key, project).accept(value)
            table: MutableMapping[str, Any] = document
            for depth, part in enumerate(parts[:-1], start=2):
                if not isinstance(table.get(part), Mapping):
                    table[part] = tomlkit.table(is_super_table=depth < len(parts))
                table = table[part]
            table[parts[-1]] = accepted
        if len((text := tomlkit.dumps(document)).encode()) > LARGEST_SETTINGS:
            raise Invalid(
                f"With that, {self.path} would be over the limit of {LARGEST_SETTINGS >> 20} MB.",
                hint="Give a shorter value.",
            )
        self._write(text)

    def _write(self, text: str) -> None:
        target = self.path.resolve()  # dotfile managers link it
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_bytes(text.encode())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

    def _current_bytes(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                # Not in one call, which would ask for a megabyte of memory at every look at a setting.
                content = file.read(_USUAL_SIZE)
                content += file.read(LARGEST_SETTINGS) if len(content) == _USUAL_SIZE else b""
        except FileNotFoundError:
            return b""
        except OSError as error:
            raise Invalid(
                f"Can't read {self.path}: {error.strerror}.", hint="Mend it or remove it."
            ) from None
        if len(content) > LARGEST_SETTINGS:
            raise Invalid(
                f"{self.path} is over the limit of {LARGEST_SETTINGS >> 20} MB.",
                hint="Take out what is no setting.",
            )
        return content

    def _read(self) -> _Contents:
        try:
            current = self._current_bytes()
            if current != self._bytes:
                name = str(self.path)
                self._contents = self._interpret(tables_in(decoded(current, name), name))
                self._bytes = current
        except Invalid as fault:
            return _Contents(self._contents.values, [fault])
        return self._contents

    def _interpret(self, tables: dict[str, Any]) -> _Contents:
        contents = _Contents()
        for parts, value in _leaves(tables):
            project = parts[1] if parts[0] == "projects" and len(parts) > 2 else None
            key = ".".join(parts[2:] if project else parts)
            try:
                contents.values.setdefault(project, {})[key] = self._setting(key, project).accept(value)
            except Invalid as fault:
                contents.faults.append(Invalid(f"In {self.path}: {fault.message}", fault.hint))
        return contents

    def _setting(self, key: str, project: str | None) -> Setting[Value]:
        setting = self.named(key)
        if project and not setting.per_project:
            raise Invalid(f"{key} can't differ from project to project.", hint="Set it for all projects.")
        return setting


def _leaves(
    table: Mapping[str, Any], above: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], object]]:
    for name, value in table.items():
        if isinstance(value, Mapping):
            yield from _leaves(value, (*above, name))
        else:
            yield (*above, name), value


def _remove(table: Any, parts: Sequence[str]) -> bool:
    if not isinstance(table, MutableMapping) or parts[0] not in table:
        return False
    if len(parts) > 1:
        return _remove(table[parts[0]], parts[1:])
    del table[parts[0]]
    return True
