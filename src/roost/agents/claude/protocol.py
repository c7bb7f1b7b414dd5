"""The lines that roost writes to a Claude Code that speaks stream-json."""

from uuid import uuid4

from roost.agents.documents import Document
from roost.model.intents import Outgoing

HEADLESS = ("--print", "--verbose", "--input-format=stream-json", "--output-format=stream-json")


def request(key: str, subtype: str, **fields: object) -> Document:
    return {"type": "control_request", "request_id": key, "request": {"subtype": subtype, **fields}}


def success(key: str, response: Document) -> Document:
    return _response(key, subtype="success", response=response)


def error(key: str, why: str) -> Document:
    return _response(key, subtype="error", error=why)


def user_message(message: Outgoing) -> Document:
    images = [
        {"type": "image", "source": {"type": "base64", "media_type": image.media_type, "data": image.base64}}
        for image in message.images
    ]
    texts = [{"type": "text", "text": message.text}] if message.text else []
    content = [*images, *texts] if images else message.text
    line: Document = {"type": "user", "uuid": str(uuid4()), "message": {"role": "user", "content": content}}
    # This keeps a command from being run. It also leaves an @file unread, so not every message has it.
    return line | {"client_composed": True} if message.text.lstrip().startswith("/") else line


def _response(key: str, **fields: object) -> Document:
    return {"type": "control_response", "response": {"request_id": key, **fields}}
