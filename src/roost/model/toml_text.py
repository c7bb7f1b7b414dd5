"""TOML that people write by hand, in whatever editor they have."""

import codecs
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from roost.model.errors import Invalid
from roost.model.input_limits import DEEPEST

_MOST_TRIES = 40  # each parses the file again
_MOST_LOOKED_AT = 500  # characters of a faulty line
# tomllib's time and memory grow with the square of a key's parts: 64 KB of them take gigabytes.
_ENDLESS_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){40}""")
_AT_THE_END = "at end of document"
# By what the faulty line looks like.
_REMEDIES = {
    r"^(<{7}|={7}|>{7})": "Resolve the merge conflict.",
    "[\u201c\u201d\u201e\u2018\u2019]": 'Use straight quotes ("), not curly ones.',
    r"^\s*```": "Remove the lines of Markdown's code fence.",
    r"^\s*(//|;)": "Start a comment with #.",
    r"^\s*[\w.-]+\s*:": 'Write it as key = "value".',
    r"=\s*(True|False|TRUE|FALSE|yes|no|on|off)\s*(#|$)": "Write true or false.",
    r'=\s*".*\\': "Put text that has a backslash in single quotes.",
    r'=\s*".*".*"': "Put text that has double quotes in single quotes.",
    r"=\s*(?!true|false)([^\s\"'\[{\d]|\d+\s*[a-z])": "Put the value in quotes.",
}


def decoded(data: bytes, name: str) -> str:
    """`name` is the file's, for errors. Every line of the result ends as it did, or with a line feed."""
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        text = error.object[: error.start].decode(error.encoding) + "\0"
    if "\0" in text:
        line = _line_at(text, text.index("\0"))
        raise Invalid(f"{name} is not UTF-8 text (at line {line}).", hint="Save it as UTF-8.")
    # A no-break space, pasted from a web page, looks like a space but would join a command's words.
    return re.sub(r"\r(?!\n)", "\n", text.replace("\N{NO-BREAK SPACE}", " "))


def tables_in(text: str, name: str) -> dict[str, Any]:
    if endless := _ENDLESS_KEY.search(text):
        line = _line_at(text, endless.start())
        raise Invalid(f"{name} is nested too deeply (at line {line}).", hint="Use fewer dots in that key.")
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply.", hint="Mend its brackets.") from None
    except ValueError as error:
        fault, remedy = str(error), _remedy(text, str(error))
        if _AT_THE_END in fault:
            fault = fault.replace(_AT_THE_END, f"at line {_unfinished_line(text)}")
        raise Invalid(f"{name} is not valid TOML: {fault}.", remedy) from None
    _require_plain(tables, name, 1)
    return tables


def _require_plain(value: object, name: str, depth: int) -> None:
    """Dotted keys nest further than Python can follow, and 0x makes numbers that it refuses to print."""
    if isinstance(value, int) and value.bit_length() > 1024:
        raise Invalid(f"{name} has a number of hundreds of digits.", hint="Shorten it, or put it in quotes.")
    if isinstance(value, dict | list):
        if depth > DEEPEST:
            raise Invalid(f"{name} is nested too deeply: over {DEEPEST} levels.", hint="Mend its brackets.")
        for inner in value.values() if isinstance(value, dict) else value:
            _require_plain(inner, name, depth + 1)


def line_of(text: str, keys: Sequence[str]) -> int | None:
    """The line that brings in a key or a table: the last to name it before which the file lacks it."""
    names_it = re.compile(rf"(?<![\w-]){re.escape(keys[-1])}[\"']?\s*[=.\]]")
    for line, found in _tables_before(text, names_it):
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        if found is None:
            return line
    return None


def _unfinished_line(text: str) -> int:
    """Where the value or the table's name begins that the file ends in."""
    starts = (line for line, _ in _tables_before(text, re.compile(r"=|^\s*\[|^\s*[\w-]+\s*$")))
    return next(starts, _line_at(text, len(text.rstrip())))


def _tables_before(text: str, looks: re.Pattern[str]) -> Iterator[tuple[int, Any]]:
    """From the last upwards: each line that looks so and is inside no value, with what precedes it."""
    lines = text.split("\n")
    candidates = [index for index, line in enumerate(lines) if looks.search(line)]
    for index in reversed(candidates[-_MOST_TRIES:]):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            yield index + 1, tomllib.loads("\n".join(lines[:index]) + "\n")


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _remedy(text: str, error: str) -> str:
    if re.search("twice|overwrite", error):
        return "It is there twice: keep one."
    if _AT_THE_END in error:
        return "Finish what begins in that line."
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1][:_MOST_LOOKED_AT]
    return next((remedy for looks, remedy in _REMEDIES.items() if re.search(looks, line)), "Mend that line.")
