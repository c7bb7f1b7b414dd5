"""The tokens and the cost, as roost's plugin passes them on."""

from collections.abc import Mapping
from typing import Any

from roost.agents.documents import count_at, table_at, text_at, time_at
from roost.agents.requests import headline
from roost.model.usage import Cost, Finding, Response


class OpencodeUsage:
    def read(self, line: Mapping[str, Any]) -> list[Response | Finding]:
        key, at, tokens = text_at(line, "id"), time_at(line, "at"), table_at(line, "tokens")
        if not key or at is None or not tokens:
            return []
        return [
            Response(
                id=key,
                at=at,
                model=headline(text_at(line, "model")) or None,
                input=count_at(tokens, "input") + count_at(tokens, "cache", "write"),
                cached=count_at(tokens, "cache", "read"),
                output=count_at(tokens, "output") + count_at(tokens, "reasoning"),
            )
        ]


def costs_in(export: Mapping[str, Any]) -> list[Cost]:
    return [
        Cost(headline(model), headline(model), float(dollars))
        for model, dollars in table_at(export, "dollars").items()
        if type(dollars) in (int, float) and 0 < dollars < 2**53
    ]
