"""The parts of a transcript, from the app-server's notifications.

Those leave out a command that the sandbox stopped, and a call that Codex turned down. Hooks tell of these.
"""

from collections.abc import Callable
from dataclasses import replace

from roost.agents.codex import calls, items
from roost.agents.documents import Document, count_at, table_at, text_at
from roost.agents.notebook import Notebook
from roost.model.tasks import Step
from roost.model.transcript import Plan, ToolCall

EVENTS = ("PreToolUse", "PostToolUse")


class ChatTranscript:
    def __init__(self, notebook: Notebook, remark: Callable[[float, str], None]) -> None:
        self._notebook = notebook
        self._remark = remark
        self._retried = ""  # the last turn in which Codex had to try again
        self.is_readonly = False
        self._unreported: dict[str, ToolCall] = {}  # a hook has told of them, and no item yet
        self._cut_off: set[str] = set()
        self._plan: tuple[Step, ...] = ()
        self._plans = 0

    def hear(self, method: str, parameters: Document, at: float) -> None:
        key, more = text_at(parameters, "itemId"), text_at(parameters, "delta")
        item = table_at(parameters, "item")
        match method:
            case "item/started" if call := items.call_in(item, at):
                self._unreported.pop(call.id, None)
                self._notebook.put(call)
            case "item/completed" if text_at(item, "type") != "userMessage":  # added when it was accepted
                self.add(item, at)
            case "item/agentMessage/delta" | "item/plan/delta":
                self._notebook.stream(key, at, "agent", more)
            case "item/reasoning/summaryTextDelta" | "item/reasoning/textDelta":
                self._notebook.stream(key, at, "reasoning", more)
            case "item/reasoning/summaryPartAdded" if count_at(parameters, "summaryIndex"):
                self._notebook.stream(key, at, "reasoning", "\n\n")
            case "item/commandExecution/outputDelta" if call := self._notebook.running_call(key):
                self._notebook.change_call(key, output=call.output + more)
            case "turn/plan/updated" if (steps := items.steps_in(parameters)) != self._plan:
                self._plan, self._plans = steps, self._plans + 1
                self._notebook.put(Plan(f"plan-{self._plans}", at, steps))
            case "thread/tokenUsage/updated":  # which follows the last call of a response
                self._give_up_on_the_unreported()
            case _ if notice := self._notice_in(method, parameters):
                self._remark(at, notice)

    def add(self, item: Document, at: float) -> None:
        part = items.finished(item, at, self._notebook)
        if isinstance(part, ToolCall) and part.id in self._cut_off:
            part = replace(part, state="interrupted")
        if part:
            self._notebook.put(part)

    def hear_hook(self, payload: Document, at: float) -> None:
        key, text = text_at(payload, "tool_use_id"), text_at(payload, "tool_input", "command")
        match text_at(payload, "hook_event_name"), text_at(payload, "tool_name"):
            case "PreToolUse", calls.SHELL:
                self._unreported[key] = calls.command_call(key, at, text)
            case "PreToolUse", calls.PATCH:
                self._unreported[key] = calls.patch_call(key, at, text)
            case "PostToolUse", _ if call := self._unreported.get(key):
                # Its item may still be on the way: hooks and lines don't reach the journal in step.
                self._unreported[key] = replace(
                    call, state="failed", output=text_at(payload, "tool_response")
                )

    def cut_off(self, *keys: str) -> None:
        """Codex will report these calls as declined or failed."""
        self._cut_off.update(keys)
        self._unreported.clear()

    def _notice_in(self, method: str, parameters: Document) -> str:
        match method:
            case "error" if parameters.get("willRetry") and text_at(parameters, "turnId") != self._retried:
                self._retried = text_at(parameters, "turnId")
                return f"Codex is trying again: {text_at(parameters, 'error', 'message')}"
            case "mcpServer/startupStatus/updated":
                return text_at(parameters, "error")
            case "model/rerouted":
                return f"This turn went to the model {text_at(parameters, 'toModel')}."
            case "configWarning" if "until the project is trusted" in text_at(parameters, "summary"):
                return text_at(parameters, "summary").strip()  # its terminal would have asked
        return ""

    def _give_up_on_the_unreported(self) -> None:
        for call in self._unreported.values():
            # Where edits are allowed, a patch with no item is one that didn't apply.
            is_refused = call.state == "running" and (call.name == calls.SHELL or self.is_readonly)
            self._notebook.put(replace(call, state="refused" if is_refused else "failed"))
        self._unreported.clear()
