"""Claude Code's transcript, for what no hook says: the tokens, and when a usage limit resets."""

from collections.abc import Mapping
from typing import Any

from roost.agents.documents import count_at, list_at, table_at, text_at, time_at
from roost.model.usage import Finding, Response


class ClaudeTranscript:
    def read(self, line: Mapping[str, Any]) -> list[Response | Finding]:
        at, message = time_at(line, "timestamp"), table_at(line, "message")
        key, model, usage = text_at(message, "id"), text_at(message, "model"), table_at(message, "usage")
        if text_at(line, "type") != "assistant" or at is None or not key:
            return []
        if resets_at := count_at(line, "apiErrorParams", "rate_limit_info", "resetsAt"):
            said = "".join(text_at(block, "text") for block in list_at(message, "content"))
            return [Finding(key, at, {"what": "usage limit", "text": said, "resets_at": resets_at})]
        if not usage or model == "<synthetic>":  # Claude Code's own words in the model's place
            return []
        given = count_at(usage, "input_tokens") + count_at(usage, "cache_creation_input_tokens")
        cached, output = count_at(usage, "cache_read_input_tokens"), count_at(usage, "output_tokens")
        return [Response(key, at, model or None, given, cached, output)]
