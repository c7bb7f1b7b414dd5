"""What pi has used. A spender is a message or an entry that has a `usage`."""

import hashlib
from collections.abc import Mapping
from typing import Any

from roost.agents.documents import count_at, table_at, text_at, value_at
from roost.agents.requests import headline
from roost.model.usage import Cost, Response


def response_of(key: str, at: float, spender: Mapping[str, Any]) -> Response | None:
    usage = table_at(spender, "usage")
    given = count_at(usage, "input") + count_at(usage, "cacheWrite")
    cached, output = count_at(usage, "cacheRead"), count_at(usage, "output")
    if not given + cached + output:
        return None
    return Response(key, at, _model_of(spender) or None, given, cached, output)


class Bill:
    """A chat's running total for each model."""

    def __init__(self) -> None:
        self._dollars: dict[str, float] = {}

    def add(self, spender: Mapping[str, Any]) -> Cost | None:
        if not (dollars := _price(value_at(spender, "usage", "cost", "total"))):
            return None
        model = _model_of(spender)
        self._dollars[model] = self._dollars.get(model, 0) + dollars
        return _cost(model, self._dollars[model])


def costs_in(export: Mapping[str, Any]) -> list[Cost]:
    """From the totals that roost's extension posts."""
    totals = table_at(export, "dollars")
    return [_cost(model, dollars) for model in totals if (dollars := _price(totals[model]))]


def _model_of(spender: Mapping[str, Any]) -> str:
    return "/".join(filter(None, (text_at(spender, "provider"), text_at(spender, "model"))))


def _price(value: Any) -> float | None:
    """pi says 0 for a model whose price it doesn't know."""
    return float(value) if type(value) in (int, float) and 0 < value < 2**53 else None


def _cost(model: str, dollars: float) -> Cost:
    return Cost(hashlib.sha256(ascii(model).encode()).hexdigest()[:16], headline(model) or None, dollars)
