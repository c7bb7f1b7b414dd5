"""Claude Code's hooks, as events.

The hooks come from a flag, which no child inherits: an agent started in its shell is never heard.
"""

import glob
import re
from collections.abc import Sequence
from dataclasses import replace

from roost.agents.claude import screen
from roost.agents.claude.failures import failure
from roost.agents.claude.inbox import Inbox
from roost.agents.claude.permissions import reply_to, request_in
from roost.agents.claude.transcript import subagent_records
from roost.agents.documents import Document, count_at, list_at, text_at
from roost.agents.hooks import HookReader
from roost.agents.message_box import submission
from roost.agents.requests import only_in_its_terminal
from roost.agents.sights import Sight
from roost.agents.turns import MAIN, Request
from roost.agents.versions import is_older
from roost.model.activity import AgentEvent, ConversationChanged, Heard, Ready, TurnEnded
from roost.model.intents import Answer, Delivery, Keys, Reply
from roost.model.journal import Entry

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
_MAY_BE_A_COMMAND = re.compile(r"\W*[/!:]|\W*(exit|quit)\W*\Z", re.IGNORECASE)


def events_of(version: str | None) -> tuple[str, ...]:
    """The events to listen to. A name that it doesn't know would stop it at a dialog."""
    return _EVENTS if version and is_older(version, TESTED_VERSION) else (*_EVENTS, *_NEWER_EVENTS)


class ClaudeReader(HookReader):
    def __init__(self) -> None:
        super().__init__()
        self._inbox = Inbox()
        self._mode = ""
        self._interrupting_key = screen.ESCAPE
        self._last_event = ""  # of the main agent
        self._waiting_hooks: set[int] = set()
        self._transcripts: dict[str, None] = {}
        self._resets: dict[str, float] = {}  # by the words in which it told of the limit

    def read(self, entry: Entry) -> list[AgentEvent]:
        self._inbox.notice(entry)
        return super().read(entry)

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        if not self.turns.takes_a_message(now=now):
            return None
        # In that mode it holds a message from its inbox for approval.
        if self._mode != "bypassPermissions" and (post := self._inbox.post(text)):
            return post
        # A dialog may be about to open: after a tool's first hook, or at any time without hooks.
        if self._last_event in ("", "PreToolUse") and not self.turns.takes_a_message(now=False):
            return None
        line = self.box.free_line
        return None if line is None else Keys(submission(_as_text(text)), screen.showing_box(line))

    def answer(self, answer: Answer) -> Delivery:
        request = next(iter(self.turns.requests), None)
        if request is None or request.number not in self._waiting_hooks:
            raise only_in_its_terminal()
        return Reply(request.number, reply_to(request.payload, answer))

    def interrupt(self) -> Delivery | None:
        if self.turns.requests or self.turns.is_running:
            return Keys(self._interrupting_key, screen.SHOWING_A_TURN)
        return None

    def leftovers(self) -> Sequence[Reply]:
        # It leaves the hook waiting when the user says yes in the terminal.
        settled = self._waiting_hooks - {request.number for request in self.turns.requests}
        return [Reply(number, "") for number in sorted(settled)]

    def transcripts(self) -> Sequence[str]:
        stems = [glob.escape(path.removesuffix(".jsonl")) for path in self._transcripts]
        return [pattern for stem in stems for pattern in (f"{stem}.jsonl", *subagent_records(stem))]

    def tool_call(self, payload: Document) -> str:
        return request_in(payload).reason

    def look(self, lines: list[str], title: str, at: float) -> Sight | None:
        line = screen.box_line(lines)
        self.box.saw(line, at, is_empty=line == screen.EMPTY_BOX)
        self._interrupting_key = screen.interrupting_key(lines)
        return screen.sight_of(lines, title)

    def notice(self, entry: Entry) -> None:
        number = count_at(entry.data, "request")
        if entry.kind in ("answered", "abandoned") and number in self._waiting_hooks:
            self._waiting_hooks.remove(number)
            if entry.kind == "answered" and any(asked.number == number for asked in self.turns.requests):
                self.turns.answered(number, entry.at)

    def find(self, finding: Document, at: float) -> None:
        # It may come before the hook of the same failure, or after it.
        if resets_at := count_at(finding, "resets_at"):
            said = text_at(finding, "text")
            self._resets[said] = resets_at
            rough = failure("rate_limit", said, None)
            self.turns.refine(rough, replace(rough, resets_at=resets_at))

    def hear(self, event: str, payload: Document, entry: Entry) -> None:
        agent = text_at(payload, "agent_id")
        match event:
            case "PermissionRequest":
                self.turns.asked(Request(agent, request_in(payload), entry.at, entry.number, payload))
                if entry.data.get("waits"):
                    self._waiting_hooks.add(entry.number)
            case "PostToolUse" | "PostToolUseFailure":
                self.turns.tool_ended(agent, request_in(payload), entry.at)
            case "SubagentStop" if agent != MAIN:
                self.turns.moved_on(agent)
            case _ if agent == MAIN:
                self._hear_the_main_agent(event, payload, entry.at)
        if agent == MAIN and event != "SessionStart":  # which may name a transcript that isn't used
            self._last_event = event
            self._mode = text_at(payload, "permission_mode") or self._mode
            if path := text_at(payload, "transcript_path"):
                self._transcripts[path] = None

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
                self.receipts.append(Heard(text_at(payload, "prompt")))
                self.turns.worked(at)
            case "PreToolUse", _:
                self.turns.worked(at)
            case "Stop", _:
                tasks = list_at(payload, "background_tasks")
                self.turns.background = {text_at(t, "id") for t in tasks if text_at(t, "status") == "running"}
                self.turns.ended(TurnEnded(said))
            case "StopFailure", _:
                self.turns.background.clear()  # the user must hear of this now
                self.turns.ended(failure(text_at(payload, "error"), said, self._resets.pop(said, None)))
            case "Interrupt", _:
                self.box.touched(at)  # it may put the prompt back
                self.turns.background.clear()
                self.turns.ended(TurnEnded("", interrupted=True))


def _as_text(message: str) -> str:
    """In its message box, a space before a command doesn't disarm it."""
    return f"Message: {message}" if _MAY_BE_A_COMMAND.match(message) else message
