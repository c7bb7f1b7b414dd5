"""The tokens and the cost, as roost's plugin passes them on."""

from collections.abc import Mapping
from typing import Any

from roost.agents.documents import count_at, table_at, text_at
from roost.agents.requests import headline
from roost.model.usage import Cost, Response


def response_in(line: Mapping[str, Any], key: str, at: float) -> Response | None:
    if not (tokens := table_at(line, "tokens")):
        return None
    return Response(
        id=key,
        at=at,
        model=headline(text_at(line, "model")) or None,
        input=count_at(tokens, "input") + count_at(tokens, "cache", "write"),
        cached=count_at(tokens, "cache", "read"),
        output=count_at(tokens, "output") + count_at(tokens, "reasoning"),
    )


def costs_in(export: Mapping[str, Any]) -> list[Cost]:
    return [
        Cost(headline(model), headline(model), float(dollars))
        for model, dollars in table_at(export, "dollars").items()
        if type(dollars) in (int, float) and 0 < dollars < 2**53
    ]
