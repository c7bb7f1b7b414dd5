"""What a transcript says."""

from collections.abc import Mapping
from typing import Any

from roost.model.usage import Finding, Response


class CodexTranscript:
    def read(self, line: Mapping[str, Any]) -> list[Response | Finding]:
        return []
