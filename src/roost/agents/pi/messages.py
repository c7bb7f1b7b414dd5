"""pi's messages as parts of the transcript. Its record and its protocol have them in the same shape."""

import re
from typing import Literal

from roost.agents.documents import Document, list_at, text_at
from roost.agents.notebook import Notebook
from roost.agents.pi.calls import state_after, tool_call
from roost.model.transcript import Notice, Picture, ToolCall, ToolState, Words

COMPACTED = "pi compacted the conversation."
# A type of block, which is also the key of its text.
SPEECH: dict[str, Literal["agent", "reasoning"]] = {"text": "agent", "thinking": "reasoning"}
_EXPANDED_SKILL = re.compile(r'\A<skill name="([^"]+)" location="[^"]+">\n.*?\n</skill>\s*', re.DOTALL)


class Messages:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._calls: dict[str, str] = {}  # a part's id by the provider's, which a later call may have too
        self._is_timed = False

    def add(self, key: str, at: float, message: Document) -> None:
        """A whole message. The part for an answer's block has the id `block_key`."""
        match text_at(message, "role"):
            case "user":
                text = _EXPANDED_SKILL.sub(r"/skill:\1 ", text_of(message))
                self._notebook.put(Words(key, at, "user", text, self._pictures(at, message)))
            case "assistant":
                self._add_answer(key, at, message)
            case "toolResult":
                self._add_result(at, message)
            case "bashExecution":
                self._notebook.put(_users_command(key, at, message))
            case "custom" if message.get("display") and (text := text_of(message)):
                self._notebook.put(Notice(key, at, text))

    def show_progress(self, call: str, so_far: Document) -> None:
        self._notebook.change_call(self._calls.get(call, ""), output=text_of(so_far))

    def _add_answer(self, key: str, at: float, message: Document) -> None:
        self._is_timed = "durationMs" in message
        has_broken_off = text_at(message, "stopReason") in ("error", "aborted")
        for index, block in enumerate(list_at(message, "content")):
            part, kind = block_key(key, index), text_at(block, "type")
            if kind in SPEECH and (text := text_at(block, kind)):
                self._notebook.put(Words(part, at, SPEECH[kind], text))
            elif kind == "toolCall":
                self._calls[text_at(block, "id")] = part
                self._notebook.put(tool_call(part, at, block))
            if has_broken_off:
                self._notebook.close(part)

    def _add_result(self, at: float, result: Document) -> None:
        if call := self._notebook.running_call(self._calls.pop(text_at(result, "toolCallId"), "")):
            output = text_of(result)
            self._notebook.change_call(
                call.id,
                output=output,
                state=state_after(result, output, is_timed=self._is_timed),
                diff=text_at(result, "details", "patch") or call.diff,
                pictures=self._pictures(at, result),
            )

    def _pictures(self, at: float, message: Document) -> tuple[Picture, ...]:
        return self._notebook.pictures(at, *_blocks(message, "image", "data"))


def block_key(message_key: str, index: int) -> str:
    return f"{message_key}/{index}"


def text_of(message: Document) -> str:
    return text_at(message, "content") or "\n".join(_blocks(message, "text", "text"))


def _blocks(message: Document, kind: str, field: str) -> list[str]:
    return [text_at(block, field) for block in list_at(message, "content") if text_at(block, "type") == kind]


def _users_command(key: str, at: float, message: Document) -> ToolCall:
    """Typed after a `!`."""
    command = text_at(message, "command")
    state: ToolState = (
        "interrupted" if message.get("cancelled") else "failed" if message.get("exitCode") else "done"
    )
    return ToolCall(key, at, "!", "run", command, {"command": command}, text_at(message, "output"), state)
