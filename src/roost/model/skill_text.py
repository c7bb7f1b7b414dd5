"""Reading the front matter of a `SKILL.md`."""

import re

from roost.model.errors import Invalid
from roost.model.skills import Heading
from roost.model.text import one_line
from roost.model.toml_text import decoded
from roost.model.yaml_text import NotYaml, nodes_in, pairs_of, scalar_of

_FRONT_MATTER = re.compile(r"\s*?^---[ \t]*\r?$.*?(?=^---[ \t]*\r?$)", re.DOTALL | re.MULTILINE)
_NAME = re.compile(r"[a-z0-9]+(-[a-z0-9]+)*")
# These two are those of the Agent Skills specification.
_LONGEST_NAME, _LONGEST_DESCRIPTION = 64, 1024
_LONGEST_FRONT_MATTER = 16_000


def heading_in(data: bytes, file: str) -> Heading:
    """`file` names it in errors."""
    fields = _front_matter(data, file)
    if fields is None:
        hint = "Begin it with a line of ---, then name: and description:, and another line of ---."
        raise _fault(file, 1, "there is no front matter", hint)

    def text(key: str, longest: int) -> str:
        value, line = fields.get(key, ("", 1))
        if not isinstance(value, str):
            raise _fault(file, line, f"the {key} is not text", "Put it in quotes.")
        if not (words := _words(value)):
            raise _fault(file, line, f"the front matter has no {key}", f"Write one after `{key}:`.")
        if len(words) > longest:
            raise _fault(file, line, f"the {key} is longer than {longest:,} characters", "Shorten it.")
        return words

    if not _NAME.fullmatch(name := text("name", _LONGEST_NAME)):
        hint = "Use lower-case letters, digits and dashes."
        raise _fault(file, fields["name"][1], f"{name!r} can't be the name of a skill", hint)
    on_request = str(fields.get("disable-model-invocation", ("", 1))[0]).lower() in ("true", "yes")
    return Heading(name, text("description", _LONGEST_DESCRIPTION), on_request)


def description_in(data: bytes, file: str) -> str:
    """Of a skill that a harness judges by rules of its own."""
    value, _ = (_front_matter(data, file) or {}).get("description", ("", 1))
    return _words(value)[:_LONGEST_DESCRIPTION] if isinstance(value, str) else ""


def _words(text: str) -> str:
    return one_line(" ".join(text.split()))


def _front_matter(data: bytes, file: str) -> dict[str, tuple[str | None, int]] | None:
    """Each key's value, if that is text, and its line."""
    if not (found := _FRONT_MATTER.match(decoded(data, file)[:_LONGEST_FRONT_MATTER])):
        return None
    try:
        node = nodes_in(found[0])
    except NotYaml as error:
        hint = "Indent with spaces, and put a value that has a colon or begins with a sign in quotes."
        raise _fault(file, error.line or 1, "the front matter is not valid YAML", hint) from None
    return {
        scalar_of(key) or "": (scalar_of(value), key.start_mark.line + 1) for key, value in pairs_of(node)
    }


def _fault(file: str, line: int, what: str, hint: str) -> Invalid:
    return Invalid(one_line(f"In {file}, line {line}: {what}."), hint)
