"""A response of the main agent's model, while it is coming."""

from roost.agents.claude.messages import KINDS, response_in
from roost.agents.documents import Document, count_at, table_at, text_at
from roost.agents.notebook import Notebook


class Stream:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._message: Document = {}
        self._began = 0.0
        self._open: dict[str, str] = {}  # the id of the block that is coming, by its type

    def follow(self, event: Document, at: float) -> None:
        """Take in one of the API's server-sent events."""
        match event.get("type"):
            case "message_start":
                self._close()  # an attempt that broke off
                self._message, self._began = table_at(event, "message"), at
                self._count()
            case "content_block_delta":
                kind = text_at(event, "delta", "type").removesuffix("_delta")
                if kind in KINDS:
                    self._open[kind] = f"{text_at(self._message, 'id')}:{count_at(event, 'index')}"
                    self._notebook.stream(self._open[kind], at, KINDS[kind], text_at(event, "delta", kind))
            case "content_block_stop":
                self._close()
            case "message_delta":
                final = {name: count for name, count in table_at(event, "usage").items() if count}
                self._message["usage"] = table_at(self._message, "usage") | final
                self._count()

    def ids_in(self, message: Document) -> dict[str, str]:
        """Of the blocks that this finished message replaces. It comes just before each block's end."""
        return dict(self._open) if self.has_counted(message) else {}

    def has_counted(self, message: Document) -> bool:
        """A finished message lacks the tokens of its output, unless it came in one piece."""
        return text_at(message, "id") == text_at(self._message, "id")

    def _count(self) -> None:
        if response := response_in(self._message, self._began):
            self._notebook.responded(response)

    def _close(self) -> None:
        while self._open:
            self._notebook.close(self._open.popitem()[1])
