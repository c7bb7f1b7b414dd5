"""Claude Code's hooks, as events.

The hooks come from a flag, which no child inherits: an agent started in its shell is never heard.
"""

from roost.agents.claude.screen import sight_of
from roost.agents.documents import Document, list_at, text_at
from roost.agents.hooks import HookReader, permission_for
from roost.agents.sights import Sight
from roost.agents.turns import MAIN
from roost.agents.versions import is_older
from roost.model.activity import Blocked, ConversationChanged, Ready, TurnEnded
from roost.model.text import one_line, title_from

TESTED_VERSION = "2.1.358"

_EVENTS = (
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PermissionRequest",
    "PostToolUse",
    "Stop",
    "SubagentStop",
)
_NEWER_EVENTS = ("PostToolUseFailure", "StopFailure", "Interrupt")
_SUBJECTS = ("command", "file_path", "notebook_path", "url", "query", "pattern")


def events_of(version: str | None) -> tuple[str, ...]:
    """The events to listen to. A name that it doesn't know would stop it at a dialog."""
    return _EVENTS if version and is_older(version, TESTED_VERSION) else (*_EVENTS, *_NEWER_EVENTS)


class ClaudeReader(HookReader):
    def look(self, lines: list[str], title: str) -> Sight | None:
        return sight_of(lines, title)

    def hear(self, event: str, payload: Document, at: float) -> None:
        agent = text_at(payload, "agent_id")
        match event:
            case "PermissionRequest":
                self.turns.asked(agent, _request(payload), at)
            case "PostToolUse" | "PostToolUseFailure":
                self.turns.tool_ended(agent, _request(payload), at)
            case "SubagentStop" if agent != MAIN:
                self.turns.moved_on(agent)
            case _ if agent == MAIN:
                self._hear_the_main_agent(event, payload, at)

    def _hear_the_main_agent(self, event: str, payload: Document, at: float) -> None:
        if model := text_at(payload, "model"):
            self.model, self.effort = model, text_at(payload, "effort", "level") or None
        conversation, said = text_at(payload, "session_id"), text_at(payload, "last_assistant_message")
        match event, text_at(payload, "source"):
            case "SessionStart", "resume" if conversation:
                self.conversation = ConversationChanged(conversation)
            case "SessionStart", "clear":
                # It has a new id already, but can't resume one under which nothing was said.
                self.conversation = ConversationChanged(None)
                self.turns.ended(Ready())
            case "UserPromptSubmit", _ if conversation:
                self.conversation = ConversationChanged(conversation)
                self.turns.worked(at)
            case "PreToolUse", _:
                self.turns.worked(at)
            case "Stop", _:
                tasks = list_at(payload, "background_tasks")
                self.turns.background = {text_at(t, "id") for t in tasks if text_at(t, "status") == "running"}
                self.turns.ended(TurnEnded(said))
            case "StopFailure", _:
                self.turns.background.clear()  # the user must hear of this now
                self.turns.ended(Blocked("error", one_line(title_from(said or text_at(payload, "error")))))
            case "Interrupt", _:
                self.turns.background.clear()
                self.turns.ended(TurnEnded(""))


def _request(payload: Document) -> Blocked:
    tool = text_at(payload, "tool_name")
    if tool == "AskUserQuestion":
        question = text_at(next(iter(list_at(payload, "tool_input", "questions")), None), "question")
        return Blocked("question", one_line(title_from(question)))
    subjects = (text_at(payload, "tool_input", key) for key in _SUBJECTS)
    return permission_for(tool, next(filter(None, subjects), ""))
