"""The messages of Anthropic's API, which Claude Code's protocol and its record both hold, as parts."""

from collections.abc import Iterable, Mapping
from typing import Literal

from roost.agents.claude.plans import PLAN_TOOLS, TaskList
from roost.agents.claude.tools import applied_diff, call_in, state_after
from roost.agents.documents import Document, count_at, list_at, table_at, text_at, value_at
from roost.agents.notebook import Notebook
from roost.model.transcript import Picture, Plan, Words
from roost.model.usage import Response

COMPACTED = "Claude Code summarised the conversation so far, to make room."
# By the type of a block, which is also the name of the field with its text.
KINDS: dict[str, Literal["agent", "reasoning"]] = {"text": "agent", "thinking": "reasoning"}

_ASKING_TOOLS = ("AskUserQuestion", "ExitPlanMode")
_IN_THE_BACKGROUND = "It works in the background."  # for a subagent; the model gets a page of rules
_SYNTHETIC = "<synthetic>"  # Claude Code's own words in the model's place


def blocks_in(content: object) -> list[Document]:
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    return [block for block in list_at(content) if isinstance(block, dict)]


def text_in(content: object) -> str:
    return "\n".join(filter(None, (text_at(block, "text") for block in blocks_in(content))))


def response_in(message: Document, at: float) -> Response | None:
    key, model, usage = text_at(message, "id"), text_at(message, "model"), table_at(message, "usage")
    if not key or not usage or model == _SYNTHETIC:
        return None
    given = count_at(usage, "input_tokens") + count_at(usage, "cache_creation_input_tokens")
    cached, output = count_at(usage, "cache_read_input_tokens"), count_at(usage, "output_tokens")
    return Response(key, at, model or None, given, cached, output)


class Messages:
    """Writes the main agent's messages into a notebook."""

    def __init__(self, notebook: Notebook, tasks: Iterable[object] = ()) -> None:
        self._notebook = notebook
        self._tasks = TaskList(tasks)
        self._planning: dict[str, Document] = {}  # calls of its plan tools that have no result yet

    def user_said(self, key: str, at: float, text: str, content: object) -> None:
        pictures = self._pictures(at, content)
        if text or pictures:
            self._notebook.put(Words(key, at, "user", text, pictures))

    def agent_said(self, line: Document, at: float, streamed: Mapping[str, str]) -> None:
        """`streamed` has the ids under which its blocks have been coming, by their type."""
        if text_at(line, "message", "model") == _SYNTHETIC:
            return
        for index, block in enumerate(blocks_in(value_at(line, "message", "content"))):
            kind = text_at(block, "type")
            if kind in KINDS and (text := text_at(block, kind)).strip():
                key = streamed.get(kind) or f"{text_at(line, 'uuid')}:{index}"
                self._notebook.put(Words(key, at, KINDS[kind], text))
            elif kind == "tool_use":
                self._called(block, at)

    def proposed(self, key: str, at: float, tool: str, given: Document) -> None:
        """Take in any call. If it asks the user to approve a plan, they must be able to read that."""
        if tool == "ExitPlanMode" and (plan := text_at(given, "plan")):
            self._notebook.put(Words(key, at, "agent", plan))

    def tools_answered(self, line: Document, at: float) -> None:
        details = table_at(line, "tool_use_result") or table_at(line, "toolUseResult")
        for result in blocks_in(value_at(line, "message", "content")):
            key, content = text_at(result, "tool_use_id"), result.get("content")
            if (planning := self._planning.pop(key, None)) and not result.get("is_error"):
                self._planned(planning, details, at)
            elif call := self._notebook.running_call(key):
                self._notebook.change_call(
                    key,
                    state=state_after(result, line),
                    output=_IN_THE_BACKGROUND if details.get("isAsync") else text_in(content),
                    diff=applied_diff(details) or call.diff,
                    pictures=self._pictures(at, content),
                )

    def _called(self, block: Document, at: float) -> None:
        key, name = text_at(block, "id"), text_at(block, "name")
        self.proposed(key, at, name, table_at(block, "input"))
        if name in PLAN_TOOLS:
            self._planning[key] = block
        elif name not in _ASKING_TOOLS:
            self._notebook.put(call_in(block, at))

    def _planned(self, block: Document, details: Document, at: float) -> None:
        before = self._tasks.steps
        self._tasks.follow(text_at(block, "name"), table_at(block, "input"), details)
        if self._tasks.steps != before:
            self._notebook.put(Plan(text_at(block, "id"), at, self._tasks.steps))

    def _pictures(self, at: float, content: object) -> tuple[Picture, ...]:
        images = (block for block in blocks_in(content) if block.get("type") == "image")
        return self._notebook.pictures(at, *(text_at(image, "source", "data") for image in images))
