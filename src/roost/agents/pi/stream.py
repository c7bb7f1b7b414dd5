"""The transcript and the usage of a chat, from the events of pi's RPC mode."""

from collections.abc import Callable

from roost.agents.documents import Document, count_at, table_at, text_at
from roost.agents.notebook import Notebook
from roost.agents.pi.failures import failure
from roost.agents.pi.messages import COMPACTED, SPEECH, Messages, block_key
from roost.agents.pi.usage import Bill, response_of
from roost.model.transcript import Notice
from roost.model.usage import Cost


class Stream:
    def __init__(self, notebook: Notebook, spent: Callable[[Cost], None]) -> None:
        self._notebook = notebook
        self._spent = spent
        self._messages = Messages(notebook)
        self._bill = Bill()
        self._keys = 0
        self._answer = ""  # the key of the one that is streaming

    def hear(self, event: Document, at: float) -> None:
        message = table_at(event, "message")
        is_answer = text_at(message, "role") == "assistant"
        match text_at(event, "type"):
            case "message_start" if is_answer:
                self._answer = self._new_key(at)
            case "message_update":
                self._stream(table_at(event, "assistantMessageEvent"), at)
            case "message_end" if is_answer:
                self._add(self._answer or self._new_key(at), at, message)
                self._answer = ""
            case "message_end":
                self.add(at, message)
            case "tool_execution_update":
                self._messages.show_progress(text_at(event, "toolCallId"), table_at(event, "partialResult"))
            case "entry_appended" if text_at(event, "entry", "type") == "usage":
                self._count(self._new_key(at), at, table_at(event, "entry"))
            case "compaction_end":
                self._count(self._new_key(at), at, result := table_at(event, "result"))
                self._notice(at, COMPACTED if result else text_at(event, "errorMessage"))
            case "auto_retry_start":
                cause = failure(text_at(event, "errorMessage")).reason
                attempt = f"{count_at(event, 'attempt')} of {count_at(event, 'maxAttempts')}"
                self._notice(at, f"pi tries again ({attempt}): {cause}")
            case "extension_error":
                self._notice(at, f"{text_at(event, 'extensionPath')} failed: {text_at(event, 'error')}")

    def add(self, at: float, message: Document) -> None:
        self._add(self._new_key(at), at, message)

    def _add(self, key: str, at: float, message: Document) -> None:
        self._messages.add(key, at, message)
        self._count(key, at, message)

    def _stream(self, update: Document, at: float) -> None:
        block, _, stage = text_at(update, "type").partition("_")
        if self._answer and block in SPEECH and stage == "delta":
            key = block_key(self._answer, count_at(update, "contentIndex"))
            self._notebook.stream(key, at, SPEECH[block], text_at(update, "delta"))

    def _count(self, key: str, at: float, spender: Document) -> None:
        if response := response_of(key, at, spender):
            self._notebook.responded(response)
        if cost := self._bill.add(spender):
            self._spent(cost)

    def _notice(self, at: float, text: str) -> None:
        if text:
            self._notebook.put(Notice(self._new_key(at), at, text))

    def _new_key(self, at: float) -> str:
        """pi's messages have no ids. The time sets these apart from those of other processes."""
        self._keys += 1
        return f"{self._keys}@{at}"
