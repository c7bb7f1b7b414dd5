"""The transcript and the usage, from the lines that roost's plugin writes."""

import re
from collections.abc import Mapping
from typing import Any

from roost.agents.documents import Document, list_at, table_at, text_at, time_at
from roost.agents.harness import Gleaning
from roost.agents.notebook import Notebook, unified_diff
from roost.agents.opencode.usage import response_in
from roost.model.tasks import Step
from roost.model.transcript import Action, Notice, Picture, Plan, ToolCall, ToolState, Words

# A tool's action, and the fields of its input that may hold its subject.
_TOOLS: dict[str, tuple[Action, tuple[str, ...]]] = {
    "read": ("read", ("filePath", "path")),
    "write": ("edit", ("filePath", "path")),
    "edit": ("edit", ("filePath", "path")),
    "apply_patch": ("edit", ()),
    "patch": ("edit", ()),
    "bash": ("run", ("command",)),
    "shell": ("run", ("command",)),
    "glob": ("search", ("pattern",)),
    "grep": ("search", ("pattern",)),
    "websearch": ("search", ("query",)),
    "webfetch": ("fetch", ("url",)),
    "task": ("delegate", ("description",)),
    "subagent": ("delegate", ("description",)),
    "skill": ("other", ("name", "id")),
}
_SHOWN_OTHERWISE = ("todowrite", "question")
_INDEX = re.compile(r"^Index: .*\n=+\n", re.MULTILINE)
_CHANGED_FILE = re.compile(r"^--- .*\n\+\+\+ (.*)", re.MULTILINE)
_ENDS: dict[str, ToolState] = {"done": "done", "refused": "refused", "interrupted": "interrupted"}


class OpencodeTranscript:
    def __init__(self) -> None:
        self._notebook = Notebook()
        self._replaced: dict[str, str] = {}  # a call's id → the text of the file that it overwrites
        self._steps: tuple[Step, ...] = ()

    def read(self, line: Mapping[str, Any]) -> list[Gleaning]:
        key, at = text_at(line, "id"), time_at(line, "at")
        if not key or at is None:
            return []
        match kind := text_at(line, "kind"):
            case "user":
                self._notebook.put(Words(key, at, "user", text_at(line, "text"), self._pictures(line, at)))
            case "agent" | "reasoning":
                self._notebook.stream(key, at, kind, text_at(line, "more"))
                if text := text_at(line, "text"):
                    self._notebook.put(Words(key, at, kind, text))
            case "call":
                self._call(key, at, text_at(line, "name"), table_at(line, "input"))
            case "replaces":  # it may come before the call or after it
                self._replaced[key] = text_at(line, "text")
                if call := self._notebook.running_call(key):
                    self._call(key, at, call.name, dict(call.input))
            case "result":
                self._end_call(key, at, line)
            case "plan":
                self._plan(key, at, list_at(line, "todos"))
            case "compacted":
                self._notebook.put(Notice(key, at, "The conversation was compacted."))
            case "" if response := response_in(line, key, at):
                self._notebook.responded(response)
        return self._notebook.take()

    def _call(self, key: str, at: float, name: str, given: Document) -> None:
        if name in _SHOWN_OTHERWISE:
            return
        action, fields = _TOOLS.get(name, ("other", ()))
        subject = next(filter(None, (text_at(given, field) for field in fields)), "")
        diff = ""
        if name == "write" and "content" in given:
            diff = unified_diff(subject, self._replaced.get(key), text_at(given, "content"))
        elif name == "edit":
            diff = unified_diff(subject, text_at(given, "oldString"), text_at(given, "newString"))
        self._notebook.put(ToolCall(key, at, name, action, subject, given, diff=diff))

    def _end_call(self, key: str, at: float, line: Mapping[str, Any]) -> None:
        self._replaced.pop(key, None)
        if call := self._notebook.running_call(key):
            diff = "".join(_INDEX.sub("", text_at(patch)) for patch in list_at(line, "patches"))
            self._notebook.change_call(
                key,
                state=_ENDS.get(text_at(line, "state"), "failed"),
                output=text_at(line, "output"),
                subject=call.subject or ", ".join(_CHANGED_FILE.findall(diff)),
                diff=diff or call.diff,
                pictures=self._pictures(line, at),
            )

    def _plan(self, key: str, at: float, todos: list[Any]) -> None:
        steps = tuple(
            Step(text_at(todo, "content"), text_at(todo, "status") == "completed")
            for todo in todos
            if text_at(todo, "status") != "cancelled"
        )
        if steps != self._steps:
            self._steps = steps
            self._notebook.put(Plan(key, at, steps))

    def _pictures(self, line: Mapping[str, Any], at: float) -> tuple[Picture, ...]:
        return self._notebook.pictures(at, *map(text_at, list_at(line, "images")))
