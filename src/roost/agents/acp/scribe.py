"""Writes the updates of a turn into the notebook."""

from collections.abc import Iterable
from typing import Literal

from roost.agents.acp.calls import action_of, diff_of, images_of, output_of, subject_of
from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.notebook import Notebook
from roost.model.tasks import Step
from roost.model.transcript import Plan, ToolCall, ToolState, Words

_STATES: dict[str, ToolState] = {"completed": "done", "failed": "failed"}


class Scribe:
    """Parts get ids of their own: a message need have none, and a call's may come again in a later turn."""

    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.last_message = ""  # of this turn
        self.is_cancelled = False  # this turn
        self._parts = 0
        self._stream: tuple[str, tuple[str, str]] | None = None  # its part, and what its chunks share
        self._calls: dict[str, tuple[str, Document]] = {}  # by the agent's id: its part, and all its fields
        self._refused: set[str] = set()
        self._steps: tuple[Step, ...] = ()

    def begin_turn(self) -> None:
        self.last_message, self.is_cancelled = "", False
        self.end_words()
        self._calls.clear()
        self._refused.clear()

    def said(self, at: float, kind: Literal["user", "agent"], text: str, images: Iterable[str] = ()) -> None:
        self.notebook.put(Words(self._next_part(), at, kind, text, self.notebook.pictures(at, *images)))

    def note(self, update: Document, at: float) -> None:
        match update.get("sessionUpdate"):
            case "agent_message_chunk":
                self._chunk("agent", update, at)
            case "agent_thought_chunk":
                self._chunk("reasoning", update, at)
            case "tool_call" | "tool_call_update":
                self._update_call(update, at)
            case "plan":
                self._plan(list_at(update, "entries"), at)

    def asked_about(self, call: Document, at: float) -> Document:
        """All that is known of the call in a request for permission, which may be the first word of it."""
        if known := self._calls.get(text_at(call, "toolCallId")):
            return known[1] | _given(call)
        self.note(call | {"sessionUpdate": "tool_call"}, at)
        return call

    def refused(self, call_id: str) -> None:
        if known := self._calls.get(call_id):
            self.notebook.change_call(known[0], state="refused")
            self._refused.add(call_id)

    def end_words(self) -> None:
        if self._stream:
            self.notebook.close(self._stream[0])
        self._stream = None

    def _plan(self, entries: Iterable[object], at: float) -> None:
        steps = tuple(
            Step(text_at(each, "content"), text_at(each, "status") == "completed") for each in entries
        )
        if steps != self._steps:
            self._steps = steps
            self.notebook.put(Plan(self._next_part(), at, steps))

    def _chunk(self, kind: Literal["agent", "reasoning"], update: Document, at: float) -> None:
        if text_at(update, "content", "type") == "image":
            self.said(at, "agent", "", [text_at(update, "content", "data")])
        if not (more := text_at(update, "content", "text")):
            return
        shared = (kind, text_at(update, "messageId"))
        if not self._stream or self._stream[1] != shared:
            self._stream = (self._next_part(), shared)
            self.last_message = "" if kind == "agent" else self.last_message
        self.notebook.stream(self._stream[0], at, kind, more)
        self.last_message += more if kind == "agent" else ""

    def _update_call(self, update: Document, at: float) -> None:
        call_id = text_at(update, "toolCallId")
        if call_id not in self._calls:
            self._calls[call_id] = (self._next_part(), {"name": text_at(update, "title")})
        elif call_id in self._refused:
            return
        key, fields = self._calls[call_id]
        fields |= _given(update)
        earlier = self.notebook.running_call(key)
        state = _STATES.get(text_at(fields, "status"), "running")
        part = ToolCall(
            key,
            at,
            text_at(fields, "name"),
            action_of(fields),
            subject_of(fields),
            table_at(fields, "rawInput"),
            output_of(fields),
            "interrupted" if state == "failed" and self.is_cancelled else state,
            diff_of(fields) or (earlier.diff if earlier else ""),
            self.notebook.pictures(at, *images_of(fields)),
        )
        self.notebook.put(part)

    def _next_part(self) -> str:
        self.end_words()
        self._parts += 1
        return f"part-{self._parts}"


def _given(update: Document) -> Document:
    return {key: value for key, value in update.items() if value is not None}
