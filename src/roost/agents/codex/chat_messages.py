"""The user's messages, from when roost writes them until Codex has put them in the conversation."""

from collections.abc import Sequence
from dataclasses import dataclass

from roost.agents.codex.calls import texts_in
from roost.agents.documents import Document, list_at
from roost.model.intents import Attachment


def content_of(text: str, images: Sequence[Attachment] = ()) -> list[Document]:
    urls = (f"data:{image.media_type};base64,{image.base64}" for image in images)
    return [*([{"type": "text", "text": text}] if text else []), *({"type": "image", "url": u} for u in urls)]


@dataclass
class Message:
    item: Document  # as Codex will report it
    at: float
    steers: bool
    turn: str | None = None  # that it was accepted for
    is_recorded: bool = False

    @property
    def text(self) -> str:
        return texts_in(self.item, "content")


class Messages:
    def __init__(self) -> None:
        self._by_request: dict[str, Message] = {}

    @property
    def await_a_reply(self) -> bool:
        return any(message.turn is None for message in self._by_request.values())

    def sent(self, request: str, parameters: Document, at: float, *, steers: bool) -> None:
        item = {"type": "userMessage", "id": request, "content": list_at(parameters, "input")}
        self._by_request[request] = Message(item, at, steers)

    def accepted(self, request: str, turn: str) -> Message | None:
        if message := self._by_request.get(request):
            message.turn = turn
        return message

    def rejected(self, request: str) -> bool:
        return self._by_request.pop(request, None) is not None

    def recorded(self, item: Document) -> None:
        for message in self._by_request.values():
            if not message.is_recorded and message.text == texts_in(item, "content"):
                message.is_recorded = True
                return

    def settle(self, turn: str) -> list[Document]:
        """Forget those of a turn that has ended. Returns the content of the steers that it never took up."""
        requests = [request for request, message in self._by_request.items() if message.turn == turn]
        ended = map(self._by_request.pop, requests)
        return [
            block for m in ended if m.steers and not m.is_recorded for block in list_at(m.item, "content")
        ]
