"""TOML that people write by hand, in whatever editor they have."""

import codecs
import re
import tomllib
from collections.abc import Sequence
from typing import Any

from roost.model.errors import Invalid

_MOST_TRIES = 40  # each parses the file again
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
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Invalid(f"{name} is not UTF-8 text.", hint="Save it as UTF-8.")
    # A no-break space, pasted from a web page, looks like a space but would join a command's words.
    return re.sub(r"\r(?!\n)", "\n", text.replace("\N{NO-BREAK SPACE}", " "))


def tables_in(text: str, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Invalid(f"{name} is nested too deeply.", hint="Mend its brackets.") from None
    except ValueError as error:
        raise Invalid(f"{name} is not valid TOML: {error}.", hint=_remedy(text, str(error))) from None


def line_of(text: str, keys: Sequence[str]) -> int | None:
    """The line that brings in a key or a table: the last to name it before which the file lacks it."""
    names_it = re.compile(rf"(?<![\w-]){re.escape(keys[-1])}[\"']?\s*[=.\]]")
    lines = text.split("\n")
    candidates = [index for index, line in enumerate(lines) if names_it.search(line)]
    for index in reversed(candidates[-_MOST_TRIES:]):
        try:
            found: Any = tomllib.loads("\n".join(lines[:index]) + "\n")
        except tomllib.TOMLDecodeError:
            continue  # it is inside a value
        for key in keys:
            found = found.get(key) if isinstance(found, dict) else None
        if found is None:
            return index + 1
    return None


def _remedy(text: str, error: str) -> str:
    if re.search("twice|overwrite", error):
        return "It is there twice: keep one."
    place = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(place[1]) - 1 if place else -1]
    return next((remedy for looks, remedy in _REMEDIES.items() if re.search(looks, line)), "Mend that line.")
