"""A form that an agent wants filled in, as questions."""

import math
from contextlib import suppress
from dataclasses import dataclass

from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.requests import Question, answers_to
from roost.model.errors import Invalid
from roost.model.intents import Answer

CANCELLED: Document = {"action": "cancel"}

_FREE_TEXT = "_custom"  # how agents name the field for an answer that is none of another field's choices
_TRUTH = {"Yes": True, "No": False}


@dataclass(frozen=True)
class _Field:
    key: str
    kind: str
    question: Question
    values: dict[str, object]  # by the choice that is shown
    free_text: str | None  # the key of the field that takes any other answer


def questions_of(form: Document) -> list[Question]:
    return [field.question for field in _fields(form)] or [Question(text_at(form, "message"), (*_TRUTH,))]


def filled_in(form: Document, answer: Answer) -> Document:
    fields, texts = _fields(form), answers_to(questions_of(form), answer)
    if not fields:
        return {"action": "accept", "content": {}} if texts == ["Yes"] else {"action": "decline"}
    return {"action": "accept", "content": dict(map(_entry, fields, texts))}


def _fields(form: Document) -> list[_Field]:
    schemas = table_at(form, "requestedSchema", "properties")
    keys = [key for key in schemas if not (key.endswith(_FREE_TEXT) and key[: -len(_FREE_TEXT)] in schemas)]
    fields = []
    for key in keys:
        schema = table_at(schemas, key)
        whole = text_at(form, "message") if len(keys) == 1 else ""
        text = text_at(schema, "description") or whole or text_at(schema, "title") or key
        values, free_text = _values(schema), key + _FREE_TEXT if key + _FREE_TEXT in schemas else None
        fields.append(_Field(key, text_at(schema, "type"), Question(text, (*values,)), values, free_text))
    return fields


def _values(schema: Document) -> dict[str, object]:
    if schema.get("type") == "boolean":
        return {**_TRUTH}
    schema = table_at(schema, "items") or schema
    titled = (*list_at(schema, "oneOf"), *list_at(schema, "anyOf"))
    return {text_at(value): value for value in list_at(schema, "enum")} | {
        text_at(each, "title") or text_at(each, "const"): text_at(each, "const") for each in titled
    }


def _entry(field: _Field, text: str) -> tuple[str, object]:
    if field.values and text not in field.values:
        if field.free_text:
            return field.free_text, text
        choices = ", ".join(field.question.choices)
        raise Invalid("The agent takes only one of its choices.", hint=f"Answer with one of {choices}.")
    if field.kind in ("integer", "number"):
        return field.key, _number(field, text)
    value = field.values.get(text, text)
    return field.key, [value] if field.kind == "array" else value


def _number(field: _Field, text: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)) and (field.kind == "number" or number.is_integer()):
            return int(number) if number.is_integer() else number
    wanted = "a number" if field.kind == "number" else "a whole number"
    raise Invalid(f"{text!r} is not {wanted}.", hint=f"Answer with {wanted}.")
