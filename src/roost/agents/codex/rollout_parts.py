"""The parts of a transcript, from a rollout.

It has an item for whatever has finished. A call that still runs, or that Codex turned down by itself,
shows only in what the model sent and was told.
"""

import re
from dataclasses import replace

from roost.agents.codex import calls, items
from roost.agents.codex.rollout_items import item_in
from roost.agents.documents import Document, list_at, parse_json, text_at
from roost.agents.notebook import Notebook
from roost.model.tasks import Step
from roost.model.transcript import Plan, ToolCall, ToolState, Words

_SCRIPT = "exec"  # the tool from which a model in code mode calls the others
_START_OF_OUTPUT = re.compile(r"^Output:\n?", re.MULTILINE)
_SIGNS: dict[ToolState, re.Pattern[str]] = {
    "running": re.compile(r"Process running with session"),
    "interrupted": re.compile(r"aborted by user"),
    "refused": re.compile(r"(?i)\breject|blocked by"),
    "done": re.compile(r"(exited with code|Exit code:) 0\b|Script (completed|running)"),
}
_STEP_IN_A_SCRIPT = re.compile(
    r"""step["']?\s*:\s*(["'`])((?:\\.|(?!\1)[^\\])*)\1\s*,\s*["']?status["']?\s*:\s*["'`](\w+)"""
)


class RolloutParts:
    def __init__(self, notebook: Notebook) -> None:
        self._notebook = notebook
        self._lines = 0
        self._images: list[str] = []  # of the message whose item comes next, which has only their paths
        self._script: ToolCall | None = None  # shown only if no call that it makes is
        self._viewed: ToolCall | None = None  # an image, which comes after its item
        self._cut_off: set[str] = set()  # commands that run on after an interrupt
        self._plan: tuple[Step, ...] = ()

    def read(self, kind: str, payload: Document, at: float) -> None:
        self._lines += 1
        match kind, text_at(payload, "type"):
            case "event_msg", _:
                self._item(item_in(payload, f"line-{self._lines}-{at}"), at)
            case "response_item", "message" if text_at(payload, "role") == "user":
                self._images = _images_in(payload, "content")
            case "response_item", "function_call" | "custom_tool_call":
                self._called(payload, at)
            case "response_item", "function_call_output" | "custom_tool_call_output":
                self._answered(payload, at)

    def _item(self, item: Document, at: float) -> None:
        part = items.finished(item, at, self._notebook)
        if isinstance(part, Words) and part.kind == "user":
            part, self._images = replace(part, pictures=self._notebook.pictures(at, *self._images)), []
        if isinstance(part, ToolCall):
            self._script, self._viewed = None, part if part.action == "read" else None
            part = replace(part, state="interrupted") if part.id in self._cut_off else part
        if part:
            self._notebook.put(part)

    def _called(self, call: Document, at: float) -> None:
        key, name, text = text_at(call, "call_id"), text_at(call, "name"), text_at(call, "input")
        arguments, namespace = parse_json(call.get("arguments")) or {}, text_at(call, "namespace")
        if namespace.startswith("mcp__"):
            self._notebook.put(calls.mcp_call(key, at, namespace.removeprefix("mcp__"), name, arguments))
        elif name == "exec_command":
            self._notebook.put(calls.command_call(key, at, text_at(arguments, "cmd")))
        elif name == calls.PATCH:
            self._notebook.put(calls.patch_call(key, at, text))
        elif name == "update_plan":
            self._planned(key, at, items.steps_in(arguments))
        elif name == _SCRIPT and "tools.update_plan(" in text:
            # The rollout has no other trace of a plan that a script makes.
            found = _STEP_IN_A_SCRIPT.findall(text)
            steps = (Step(re.sub(r"\\(\W)", r"\1", step), status == "completed") for _, step, status in found)
            self._planned(key, at, tuple(steps))
        elif name == _SCRIPT:
            self._script = ToolCall(key, at, name, subject=text.strip(), input={"script": text})

    def _answered(self, answer: Document, at: float) -> None:
        key, told = text_at(answer, "call_id"), text_at(answer, "output") or calls.texts_in(answer, "output")
        verdict, *output = _START_OF_OUTPUT.split(told, maxsplit=1)
        state: ToolState = next((state for state, sign in _SIGNS.items() if sign.search(verdict)), "failed")
        if self._script and self._script.id == key:
            if "Script running" not in verdict:  # else the items of its calls are still to come
                self._notebook.put(self._script)
            self._script = None
        if self._viewed and self._viewed.id == key:
            pictures = self._notebook.pictures(at, *_images_in(answer, "output"))
            self._notebook.put(replace(self._viewed, pictures=pictures))
        if state == "interrupted" and (call := self._notebook.running_call(key)):
            self._cut_off.add(key)
            if call.action == "edit":  # a patch takes no time, so it was at its dialog
                state = "refused"
        self._notebook.change_call(key, state=state, output=output[0].lstrip("\n") if output else told)

    def _planned(self, key: str, at: float, steps: tuple[Step, ...]) -> None:
        if steps and steps != self._plan:
            self._plan = steps
            self._notebook.put(Plan(key, at, steps))


def _images_in(holder: Document, field: str) -> list[str]:
    return [url for block in list_at(holder, field) if (url := text_at(block, "image_url"))]
