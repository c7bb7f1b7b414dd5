"""Codex's hooks, as events.

The hooks come from a flag, which no child inherits: an agent started in its shell is never heard.
"""

import re

from roost.agents.codex.screen import effort_shown, sight_of
from roost.agents.documents import Document, parse_json, text_at
from roost.agents.hooks import HookReader, permission_for
from roost.agents.sights import Idle, Sight
from roost.agents.turns import MAIN
from roost.model.activity import Blocked, ConversationChanged, TurnEnded
from roost.model.text import one_line, title_from

EVENTS = (
    "UserPromptSubmit",
    "PreModelRequest",
    "PostModelRequest",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "Interrupt",
    "SubagentStart",
    "SubagentStop",
)
_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


class CodexReader(HookReader):
    def __init__(self) -> None:
        super().__init__()
        self._open_commands: set[str] = set()  # refused, or still running in the background

    def look(self, lines: list[str], title: str) -> Sight | None:
        if effort := effort_shown(lines):
            self.effort = None if effort == "default" else effort
        sight = sight_of(lines, title)
        if sight == Idle(background=False):
            self._open_commands.clear()
        return sight

    def hear(self, event: str, payload: Document, at: float) -> None:
        agent = _agent(payload)
        match event:
            case "PermissionRequest":
                self.turns.asked(agent, _request(payload), at)
            case "PostToolUse":
                self._open_commands.discard(text_at(payload, "tool_use_id"))
                self.turns.tool_ended(agent, _request(payload), at)
            case "SubagentStart" if agent != MAIN:
                self.turns.background.add(agent)
            case "SubagentStop" if agent != MAIN:
                self.turns.background.discard(agent)
                self.turns.moved_on(agent)
            case _ if agent == MAIN:
                self._hear_the_main_agent(event, payload, at)

    def _hear_the_main_agent(self, event: str, payload: Document, at: float) -> None:
        if event.endswith("ModelRequest") and text_at(payload, "kind") != "sampling":
            return  # not a step of the turn
        self.model = text_at(payload, "model") or self.model
        match event:
            case "UserPromptSubmit" if conversation := text_at(payload, "session_id"):
                self.conversation = ConversationChanged(conversation)
                self.turns.worked(at)
            case "PreModelRequest":
                self.turns.moved_on(MAIN)  # a refused tool has no hook of its own
                self.turns.worked(at)
            case "PostModelRequest" if text_at(payload, "status") == "failed":
                # It may try again, and no hook says when it gives up.
                self.turns.ended(_failure(text_at(payload, "error")), once_idle=True)
            case "PreToolUse" if text_at(payload, "tool_name") == "Bash":
                self._open_commands.add(text_at(payload, "tool_use_id"))
            case "Stop":
                said = text_at(payload, "last_assistant_message")
                self.turns.ended(TurnEnded(said), once_idle=bool(self._open_commands))
            case "Interrupt":
                self.turns.background.clear()
                self.turns.ended(TurnEnded(""))


def _agent(payload: Document) -> str:
    thread = text_at(payload, "agent_id") or text_at(payload, "thread_id")
    return MAIN if thread == text_at(payload, "session_id") else thread


def _request(payload: Document) -> Blocked:
    tool, command = text_at(payload, "tool_name"), text_at(payload, "tool_input", "command")
    return permission_for(
        tool, ", ".join(_PATCHED_FILE.findall(command)) if tool == "apply_patch" else command
    )


def _failure(error: str) -> Blocked:
    return Blocked("error", one_line(title_from(text_at(parse_json(error), "error", "message") or error)))
