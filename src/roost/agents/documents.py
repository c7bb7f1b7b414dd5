"""Reading the JSON and TOML that harnesses and their users write, whose shape nobody promises."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, TypeAlias

Document: TypeAlias = dict[str, Any]


def parse_json(text: object) -> Document | None:
    """The object that `text` spells, or None if it spells anything else."""
    if not isinstance(text, str):
        return None
    try:
        value = json.loads(text.removeprefix("\N{BYTE ORDER MARK}"))
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def json_lines(text: str) -> list[Document]:
    """The objects of an output with one a line. Banners and warnings between them are skipped."""
    # Not `splitlines`, which also splits at characters that JSON leaves unescaped.
    return [document for line in text.split("\n") if (document := parse_json(line))]


def value_at(document: object, *path: str) -> object:
    for key in path:
        document = document.get(key) if isinstance(document, Mapping) else None
    return document


def text_at(document: object, *path: str) -> str:
    value = value_at(document, *path)
    return value if isinstance(value, str) else ""


def count_at(document: object, *path: str) -> int:
    value = value_at(document, *path)
    return value if type(value) is int and 0 <= value < 2**53 else 0


def time_at(document: object, *path: str) -> float | None:
    """Seconds since the epoch, from an ISO 8601 time."""
    try:
        return datetime.fromisoformat(text_at(document, *path)).timestamp()
    except (ValueError, OverflowError):
        return None


def table_at(document: object, *path: str) -> Document:
    value = value_at(document, *path)
    return value if isinstance(value, dict) else {}


def list_at(document: object, *path: str) -> list[Any]:
    value = value_at(document, *path)
    return value if isinstance(value, list) else []


def merged(*layers: Mapping[str, Any]) -> Document:
    """Later layers win, except that tables are merged and lists are joined."""
    result: Document = {}
    for layer in layers:
        for key, value in layer.items():
            earlier = result.get(key)
            if isinstance(earlier, dict) and isinstance(value, dict):
                result[key] = merged(earlier, value)
            elif isinstance(earlier, list) and isinstance(value, list):
                result[key] = earlier + value
            else:
                result[key] = value
    return result
