"""What an agent lets its client choose: the model, the effort and the mode."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from roost.agents.documents import Document, list_at, table_at, text_at

Topic: TypeAlias = Literal["mode", "model", "effort"]

DEFAULT = "default"  # the value that leaves a choice to the agent

_TOPICS: dict[str, Topic] = {"mode": "mode", "model": "model", "thought_level": "effort", "effort": "effort"}


@dataclass(frozen=True)
class Choice:
    current: str
    offered: Mapping[str, str]  # value → name
    option: str | None  # the id of its config option. Agents from before those have a method for each.


def choices_in(document: Document) -> dict[Topic, Choice]:
    found: dict[Topic, Choice] = {}
    if modes := table_at(document, "modes"):
        offered = _named(list_at(modes, "availableModes"), "id")
        found["mode"] = Choice(text_at(modes, "currentModeId"), offered, None)
    if models := table_at(document, "models"):
        offered = _named(list_at(models, "availableModels"), "modelId")
        found["model"] = Choice(text_at(models, "currentModelId"), offered, None)
    for option in reversed(list_at(document, "configOptions")):  # the first of a category counts
        if topic := _TOPICS.get(text_at(option, "category") or text_at(option, "id")):
            values = [each for group in list_at(option, "options") for each in _ungrouped(group)]
            offered = _named(values, "value")
            found[topic] = Choice(text_at(option, "currentValue"), offered, text_at(option, "id"))
    return found


def choosing(topic: Topic, choice: Choice, value: str) -> tuple[str, Document]:
    """The method, and its parameters but for the session."""
    if choice.option is None:
        return f"session/set_{topic}", {f"{topic}Id": value}
    return "session/set_config_option", {"configId": choice.option, "value": value}


def _ungrouped(entry: object) -> list[object]:
    return list_at(entry, "options") or [entry]


def _named(entries: list[object], key: str) -> dict[str, str]:
    return {value: text_at(entry, "name") or value for entry in entries if (value := text_at(entry, key))}
