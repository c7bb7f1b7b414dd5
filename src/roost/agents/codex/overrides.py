"""Codex's `-c KEY=VALUE`, which overrides a key of its config.toml for one launch."""

import json
import tomllib
from collections.abc import Iterable

from roost.agents.documents import Document


def override(key: str, value: object) -> list[str]:
    return ["-c", f"{key}={_toml(value)}"]


def as_config(overrides: Iterable[str]) -> Document:
    """What these add up to. As in Codex, a later value replaces an earlier one whole."""
    config: Document = {}
    for text in overrides:
        key, _, value = text.partition("=")
        *tables, last = key.strip().split(".")
        table = config
        for name in tables:
            if not isinstance(table.get(name), dict):
                table[name] = {}
            table = table[name]
        table[last] = _value(value.strip())
    return config


def _value(text: str) -> object:
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text.strip("\"'")


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    # JSON spells these as TOML does, except for surrogate pairs and the delete character.
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", r"\u007f")
