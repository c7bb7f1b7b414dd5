"""What a setting is, and how its value is checked. `settings.py` and each `*_settings.py` declare them."""

import difflib
import math
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar, cast

from roost.model.errors import Invalid

Value: TypeAlias = bool | int | float | str
T = TypeVar("T", bound=Value, covariant=True)

_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Setting(Generic[T]):
    key: str
    default: T
    about: str
    per_project: bool = False  # a project and an organization can have their own
    least: float = 0
    most: float = 10**9
    check: Callable[[str], object] | None = None  # for text; raises `Invalid`
    # Their owners may set it there, and not only an operator. Never for one that has the server run a
    # command, open a path or an address, widen a workspace, or spend more of its own resources.
    delegated: bool = False
    confidential: bool = False  # it can hold a secret, so only an operator reads it
    takes_a_restart: bool = False  # the server reads it only as it starts

    def accept(self, value: object) -> T:
        """Check a value from the settings file, or text from the command line."""
        if isinstance(self.default, bool):
            return cast(T, self._truth(value))
        if isinstance(self.default, str):
            return cast(T, self._text(value))
        return cast(T, self._number(value))

    def _truth(self, value: object) -> bool:
        truth = _TRUTH.get(str(value).strip().lower())
        if truth is None:
            raise self._misfit(value, "true or false")
        return truth

    def _text(self, value: object) -> str:
        if not isinstance(value, str) or "\0" in value:
            raise self._misfit(value, "text in quotes")
        try:
            if self.check:
                self.check(value)
        except Invalid as error:
            raise Invalid(f"{self.key}: {error.message}", error.hint) from None
        return value

    def _number(self, value: object) -> float:
        whole = isinstance(self.default, int)
        try:
            number = float(str(value))
        except ValueError:
            number = math.nan
        if not self.least <= number <= self.most or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise self._misfit(value, f"{kind} from {self.least:,} to {self.most:,}")
        return int(number) if whole else number

    def _misfit(self, value: object, wanted: str) -> Invalid:
        return Invalid(f"{self.key} can't be {value!r}.", hint=f"Give it {wanted}.")


@dataclass(frozen=True)
class Settings:
    """The values in force for one project, or for none."""

    chosen: Mapping[str, Value]

    def __getitem__(self, setting: Setting[T]) -> T:
        return cast(T, self.chosen.get(setting.key, setting.default))


def split_command(text: str) -> list[str]:
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise Invalid(f"{text!r} is no command: {error}.", hint="Quote it as you would in a shell.") from None
    if not words:
        raise Invalid("The command is empty.", hint="Name a program, with any arguments.")
    return words


def harness_command_setting(name: str, program: Iterable[str]) -> Setting[str]:
    return Setting(
        f"harness.{name}.command",
        shlex.join(program),
        f"The command that runs {name}, split as a shell would.",
        per_project=True,
        check=split_command,
        confidential=True,
    )


def setting_named(key: str, known: Iterable[Setting[Value]]) -> Setting[Value]:
    by_key = {setting.key: setting for setting in known}
    if key in by_key:
        return by_key[key]
    near = [name for name in by_key if name.endswith(f".{key}")] or difflib.get_close_matches(key, by_key, 1)
    hint = f"Did you mean {near[0]}?" if near else "`roost config` lists them."
    raise Invalid(f"There is no setting named {key}.", hint)
