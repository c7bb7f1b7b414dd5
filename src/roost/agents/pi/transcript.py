"""pi's own record of a conversation."""

from collections.abc import Mapping
from typing import Any

from roost.agents.documents import table_at, text_at, time_at
from roost.agents.harness import Gleaning
from roost.agents.notebook import Notebook
from roost.agents.pi.messages import COMPACTED, Messages
from roost.agents.pi.usage import response_of
from roost.model.transcript import Notice


class PiTranscript:
    def __init__(self) -> None:
        self._notebook = Notebook()
        self._messages = Messages(self._notebook)

    def read(self, line: Mapping[str, Any]) -> list[Gleaning]:
        at = time_at(line, "timestamp")
        if at is None or not text_at(line, "id"):
            return []
        key = f"{line['id']}@{at}"  # an id is unique only in its file, and a fork copies it with its time
        message = table_at(line, "message")
        match text_at(line, "type"):
            case "message":
                self._messages.add(key, at, message)
            case "custom_message":
                self._messages.add(key, at, {**line, "role": "custom"})
            case "compaction":
                self._notebook.put(Notice(key, at, COMPACTED))
            case "branch_summary":
                self._notebook.put(Notice(key, at, "pi went back to an earlier point of the conversation."))
        # Summaries and cache warming have their usage on the entry itself.
        if response := response_of(key, at, message or line):
            self._notebook.responded(response)
        return self._notebook.take()
