"""What pi has used: tokens from its transcript, and the cost that roost's extension adds up."""

import hashlib
from collections.abc import Mapping
from typing import Any

from roost.agents.documents import count_at, table_at, text_at, time_at
from roost.agents.requests import headline
from roost.model.usage import Cost, Finding, Response


class PiTranscript:
    def read(self, line: Mapping[str, Any]) -> list[Response | Finding]:
        # Summaries and cache warming have their usage on the entry itself.
        spender = table_at(line, "message") or line
        usage, at, key = table_at(spender, "usage"), time_at(line, "timestamp"), text_at(line, "id")
        given = count_at(usage, "input") + count_at(usage, "cacheWrite")
        cached, output = count_at(usage, "cacheRead"), count_at(usage, "output")
        if at is None or not key or not given + cached + output:
            return []
        model = "/".join(filter(None, (text_at(spender, "provider"), text_at(spender, "model"))))
        # An id is unique only in its file, and a fork copies it with its time.
        return [Response(f"{key}@{at}", at, model or None, given, cached, output)]


def costs_in(export: Mapping[str, Any]) -> list[Cost]:
    return [
        Cost(hashlib.sha256(ascii(model).encode()).hexdigest()[:16], headline(model) or None, float(dollars))
        for model, dollars in table_at(export, "dollars").items()
        if type(dollars) in (int, float) and 0 < dollars < 2**53
    ]
