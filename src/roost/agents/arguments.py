"""The arguments that a user gives a harness, taken apart so that roost's can be merged with them."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from roost.model.errors import Invalid
from roost.model.text import title_from


@dataclass(frozen=True)
class Grammar:
    """What roost must know of a harness's command line.

    A flag that isn't listed takes the next word unless that is a flag too, so flags of later
    versions pass through as they were typed.
    """

    program: re.Pattern[str]  # its file name, to tell it from a wrapper such as `npx`
    aliases: Mapping[str, str] = field(default_factory=dict)  # other spelling → the one used here
    switches: frozenset[str] = frozenset()  # take no value
    texts: frozenset[str] = frozenset()  # take the next word, even one that starts with a dash
    lists: frozenset[str] = frozenset()  # take every word up to the next flag


@dataclass(frozen=True)
class Flag:
    name: str
    values: tuple[str, ...]
    typed: tuple[str, ...]


class Arguments:
    """A command line. An adapter takes out the flags that it merges, and passes the rest on."""

    def __init__(self, grammar: Grammar, program: Sequence[str], arguments: Sequence[str] = ()) -> None:
        """Flags in the user's `program` setting count as the first of their `arguments`."""
        split = _end_of_program(grammar, program)
        self.program = tuple(program[:split])
        self.words: list[str] = []  # those that belong to no flag
        self.notices: list[str] = []
        self._flags: list[Flag] = []
        rest = [*program[split:], *arguments]
        while rest:
            if rest[0] == "--":
                self.words += rest[1:]
                break
            if _is_flag(rest[0]):
                self._flags.append(_first_flag(grammar, rest))
                del rest[: len(self._flags[-1].typed)]
            else:
                self.words.append(rest.pop(0))

    def first_of(self, *names: str) -> str | None:
        """The first of these flags that is present."""
        return next((flag.name for flag in self._flags if flag.name in names), None)

    def values(self, name: str) -> list[str]:
        return [value for flag in self._flags if flag.name == name for value in flag.values]

    def last(self, name: str) -> str | None:
        return next(reversed(self.values(name)), None)

    def take(self, *names: str) -> list[str]:
        """Remove these flags, and return their values."""
        values = [value for name in names for value in self.values(name)]
        self._flags = [flag for flag in self._flags if flag.name not in names]
        return values

    def refuse(self, names: Collection[str], why: str, hint: str) -> None:
        if found := self.first_of(*names):
            raise Invalid(f"The harness's {found} {why}.", hint=hint)

    def refuse_words(self) -> None:
        """They are kept on resume, where a prompt among them would be sent again."""
        if self.words:
            raise Invalid(
                f"After --, {title_from(self.words[0], 40)!r} belongs to no flag.",
                hint="Put the prompt before --, and only the harness's flags after it.",
            )

    def yields(self, option: str, *to: str) -> bool:
        """Whether one of roost's options gives way, because one of these flags sets the same thing."""
        if found := self.first_of(*to):
            self.notices.append(overruled(option, found))
        return found is not None

    def flags(self) -> list[str]:
        """The flags that are left, as they were typed."""
        return [word for flag in self._flags for word in flag.typed]


def overruled(option: str, by: str) -> str:
    """The notice for one of roost's options that an argument for the harness also sets."""
    return f"{option} is left out, because the harness's own {by} is given too."


def _end_of_program(grammar: Grammar, program: Sequence[str]) -> int:
    for index in range(1, len(program)):
        if _is_flag(program[index]) and grammar.program.fullmatch(PurePosixPath(program[index - 1]).name):
            return index
    return len(program)


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _first_flag(grammar: Grammar, words: Sequence[str]) -> Flag:
    word = words[0]
    if word.startswith("--"):
        spelling, joined, value = word.partition("=")
    else:
        spelling, joined, value = word[:2], word[2:], word[2:].removeprefix("=")
    name = grammar.aliases.get(spelling, spelling)
    if joined:
        return Flag(name, (value,), (word,))
    available = next((count for count, after in enumerate(words[1:]) if _is_flag(after)), len(words) - 1)
    if name in grammar.switches:
        count = 0
    elif name in grammar.texts:
        count = 1
        if len(words) == 1:  # it would swallow the flag that roost puts after it
            raise Invalid(f"The harness's {word} has no value.", hint="Give it one, or leave it out.")
    else:
        count = available if name in grammar.lists else min(available, 1)
    return Flag(name, tuple(words[1 : 1 + count]), tuple(words[: 1 + count]))
