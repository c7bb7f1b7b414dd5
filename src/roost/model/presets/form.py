"""What a user fills in, and what someone else's preset may not make of it."""

import re
from collections.abc import Collection, Mapping

from roost.model.errors import Invalid
from roost.model.presets.records import Field, Preset, Value
from roost.model.project_values import UNSEEN
from roost.model.text import as_unicode, listed, title_from

LONGEST_LINE, LONGEST_TEXT = 500, 14_000  # characters

_SWITCH_WORDS = dict.fromkeys(("true", "yes", "y", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "n", "off", "0"), False
)
# Harnesses act on these before any model or approval.
_COMMAND_SIGNS = ("/", "!")
_ATTACHMENT = re.compile(r"(?<![\w`])@\S*[^\s.,;:?)]")


def values_for(preset: Preset, given: Mapping[str, Value]) -> dict[str, Value]:
    """One for every field. A required one may still be empty."""
    names = [field.name for field in preset.fields]
    if unknown := [name for name in given if name not in names]:
        raise Invalid(
            f"{preset.title} has no field named {title_from(unknown[0], 40)}.",
            hint=f"Choose from {listed(names, 30)}." if names else "It has no fields: leave that out.",
        )
    return {field.name: value_of(field, given.get(field.name, field.default)) for field in preset.fields}


def missing_in(preset: Preset, values: Mapping[str, Value]) -> list[Field]:
    return [field for field in preset.fields if field.required and not values[field.name]]


def value_of(field: Field, given: Value) -> Value:
    if field.type == "switch":
        if (state := _SWITCH_WORDS.get(str(given).strip().lower())) is None:
            raise Invalid(f"{field.name} is a switch.", hint="Set it to yes or no.")
        return state
    if isinstance(given, bool):
        raise Invalid(f"{field.name} is no switch.", hint="Give it text.")
    text = UNSEEN.sub("", "\n".join(as_unicode(given).splitlines())).strip()
    text, longest = (text, LONGEST_TEXT) if field.type == "long-text" else (_joined(text), LONGEST_LINE)
    if len(text) > longest:
        raise Invalid(f"{field.name} is over {longest:,} characters.", hint="Shorten it.")
    if not text or not field.choices or text in field.choices:
        return text
    for choice in field.choices:
        if choice.casefold() == text.casefold():
            return choice
    raise Invalid(f"{field.name} can't be {text[:40]!r}.", hint=f"Choose from {listed(field.choices, 30)}.")


def require_inert(prompt: str, values: Collection[str], defaults: Collection[str] = ()) -> None:
    """For someone else's preset. What the user typed is their own doing, but not what a default began."""
    hint = "Its author can put a backtick right before that. If you want it, make a copy of your own."
    is_typed = prompt in values and not any(each.startswith(_COMMAND_SIGNS) for each in defaults)
    if prompt.startswith(_COMMAND_SIGNS) and not is_typed:
        command = prompt.split()[0][:60]
        raise Invalid(f"The prompt begins with {command}, which a harness would run as a command.", hint)
    own = {*_ATTACHMENT.findall("\n".join(values))} - {*_ATTACHMENT.findall("\n".join(defaults))}
    for file in _ATTACHMENT.findall(prompt):
        if file not in own:
            raise Invalid(f"The prompt has {file[:60]}, which a harness would attach unasked.", hint)


def _joined(text: str) -> str:
    return " ".join(text.split())
