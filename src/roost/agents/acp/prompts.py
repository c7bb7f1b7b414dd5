"""A user's message as the content of a prompt, and back.

What the reader must know of a prompt has to be in it, since it sees only what was sent.
"""

from roost.agents.acp.messages import text_block
from roost.agents.documents import Document, list_at, text_at, value_at
from roost.model.intents import Outgoing

# An agent runs a text that starts with a slash as a command, unless this invisible character is before it.
_NO_COMMAND = "\N{WORD JOINER}"
_INSTRUCTIONS = "roost/instructions"
LACKS_IMAGES = "roost/lacks-images"


def prompt_for(message: Outgoing, instructions: str, *, takes_images: bool) -> Document:
    """The parameters but for the session."""
    text = _NO_COMMAND + message.text if message.text.lstrip().startswith("/") else message.text
    blocks = [text_block(text)] if text else []
    if instructions:
        preface = text_block(f"<instructions>\n{instructions}\n</instructions>\n\n")
        blocks.insert(0, preface | {"_meta": {_INSTRUCTIONS: True}})
    if message.images and not takes_images:
        return {"prompt": blocks, "_meta": {LACKS_IMAGES: True}}
    images = [{"type": "image", "mimeType": each.media_type, "data": each.base64} for each in message.images]
    return {"prompt": [*blocks, *images]}


def words_of(prompt: Document) -> str:
    blocks = (each for each in list_at(prompt, "prompt") if not value_at(each, "_meta", _INSTRUCTIONS))
    return "".join(text_at(block, "text") for block in blocks).removeprefix(_NO_COMMAND)


def images_in(prompt: Document) -> list[str]:
    return [
        text_at(block, "data") for block in list_at(prompt, "prompt") if text_at(block, "type") == "image"
    ]
