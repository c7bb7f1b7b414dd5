"""Codex's hooks, as events.

The hooks come from a flag, which no child inherits: an agent started in its shell is never heard.
"""

import glob
import re
from collections.abc import Sequence

from roost.agents.codex import dialogs, screen, transcript
from roost.agents.codex.failures import failure
from roost.agents.codex.without_hooks import ANNOUNCEMENT, rollout_pattern
from roost.agents.documents import Document, count_at, text_at
from roost.agents.hooks import HookReader
from roost.agents.message_box import submission
from roost.agents.requests import Question, asking, only_in_its_terminal, questions_in, text_in
from roost.agents.sights import Busy, Dialog, Idle, Sight
from roost.agents.turns import MAIN, Request
from roost.model.activity import Blocked, ConversationChanged, Heard, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.intents import Answer, Delivery, Keys, Reply
from roost.model.journal import Entry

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


class CodexReader(HookReader):
    def __init__(self) -> None:
        super().__init__()
        self._open_commands: set[str] = set()  # refused, or still running in the background
        self._unanswered: list[Question] = []  # asked while it went on working
        self._turn = ""  # the one that is running, or that failed last
        self._ended_turns: set[str] = set()
        self._transcripts: dict[str, None] = {}
        self._rollouts: str | None = None  # their folder; known only where it runs no hooks
        self._screen = ""

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        # Without hooks nothing warns of a dialog that is about to open, and Enter would approve it.
        line = self.box.free_line
        if line is None or not self.turns.takes_a_message(now=now and self._rollouts is None):
            return None
        return Keys(submission(text), screen.showing_box(line))

    def answer(self, answer: Answer) -> Delivery:
        dialog = self.turns.dialog
        if self.turns.requests:
            shown = self._screen if dialog else None
            return dialogs.keys_for_request(self.turns.requests[0].payload, answer, shown)
        if dialog and dialog.kind == "permission":
            return dialogs.keys_for_permission(dialog.headline, answer, self._screen)
        if dialog or not self._unanswered:
            raise only_in_its_terminal()
        text = text_in(answer)
        if self.box.holds_a_draft:
            raise Refusal("There is a draft in the agent's message box.", hint="Attach, and answer there.")
        # The screen may not have settled since the turn ended.
        return Keys(submission(text), screen.showing_box(self.box.free_line or screen.EMPTY_BOX))

    def interrupt(self) -> Delivery | None:
        if self.turns.requests:
            return dialogs.keys_to_interrupt(self.turns.requests[0].payload)
        dialog = self.turns.dialog
        is_asking = dialog is not None and dialog.kind in ("permission", "question")
        is_working = self.turns.standing == Worked() and not self.turns.takes_a_message(now=False)
        return dialogs.keys_to_interrupt({}) if is_asking or is_working else None

    def leftovers(self) -> Sequence[Reply]:
        return ()

    def transcripts(self) -> Sequence[str]:
        return list(self._transcripts)

    def tool_call(self, payload: Document) -> str:
        return dialogs.request_in(payload).reason

    def look(self, lines: list[str], title: str, at: float) -> Sight | None:
        self._screen = "\n".join(lines)
        self._follow_rollout(title)
        line = screen.box_line(lines)
        self.box.saw(line, at, is_empty=line == screen.EMPTY_BOX)
        if effort := screen.effort_shown(lines):
            self.effort = None if effort == "default" else effort
        sight = screen.sight_of(lines, title)
        if sight == Idle(background=False):
            self._open_commands.clear()
        if isinstance(sight, Dialog):
            self._skip_to_the_request_shown()
        if isinstance(sight, Idle) and self._rollouts and self._turn and self._turn not in self._ended_turns:
            return Busy()  # its rollout is about to say how the turn ended
        return sight

    def notice(self, entry: Entry) -> None:
        if entry.kind == "sent" and text_at(entry.data, "text") in dialogs.ANSWER_KEYS:
            self.turns.answered(next((request.number for request in self.turns.requests), None), entry.at)

    def find(self, finding: Document, at: float) -> None:
        what, turn, text = (text_at(finding, key) for key in ("what", "turn", "text"))
        if what == transcript.FAILED and turn == self._turn:
            resets_at = count_at(finding, "resets_at") or None
            self._end(turn, failure(text, text_at(finding, "code"), resets_at))
        elif self._rollouts is None:
            return  # hooks have said the rest
        elif what == transcript.SUBAGENT:
            self._follow_rollout(text)
        elif what == transcript.HEARD:
            self.receipts.append(Heard(text))
        elif what == transcript.STARTED and turn not in self._ended_turns:
            self.conversation, self._turn = ConversationChanged(text_at(finding, "thread") or None), turn
            self.turns.worked(at)
        elif what in (transcript.ENDED, transcript.INTERRUPTED) and turn == self._turn:
            self._end(turn, TurnEnded(text, interrupted=what == transcript.INTERRUPTED))

    def hear(self, event: str, payload: Document, entry: Entry) -> None:
        agent, tool = agent_of(payload), text_at(payload, "tool_name")
        for field in ("transcript_path", "agent_transcript_path"):
            if path := text_at(payload, field):
                self._transcripts[glob.escape(path)] = None
        match event:
            case "":
                self._hear_without_hooks(payload)
            case _ if event == "PermissionRequest" or (event, tool) == ("PreToolUse", dialogs.ASKS_AND_WAITS):
                self.turns.asked(Request(agent, dialogs.request_in(payload), entry.at, entry.number, payload))
            case "PostToolUse":
                self._open_commands.discard(text_at(payload, "tool_use_id"))
                self.turns.tool_ended(agent, dialogs.request_in(payload), entry.at)
                if tool == dialogs.ASKS_AND_GOES_ON:
                    self._unanswered += questions_in(payload)
            case "SubagentStart" if agent != MAIN:
                self.turns.background.add(agent)
            case "SubagentStop" if agent != MAIN:
                self.turns.background.discard(agent)
                self.turns.moved_on(agent)
            case _ if agent == MAIN:
                self._hear_the_main_agent(event, payload, entry.at)

    def _hear_the_main_agent(self, event: str, payload: Document, at: float) -> None:
        if event.endswith("ModelRequest") and text_at(payload, "kind") != "sampling":
            return  # not a step of the turn
        self.model = text_at(payload, "model") or self.model
        self._turn = text_at(payload, "turn_id") or self._turn
        match event:
            case "UserPromptSubmit" if conversation := text_at(payload, "session_id"):
                self.conversation, self._unanswered = ConversationChanged(conversation), []
                self.receipts.append(Heard(text_at(payload, "prompt")))
                self.turns.worked(at)
            case "PreModelRequest":
                self.turns.moved_on(MAIN)  # a refused tool has no hook of its own
                self.turns.worked(at)
            case "PostModelRequest" if text_at(payload, "status") == "failed":
                # It may try again, and no hook says when it gives up.
                self.turns.ended(failure(text_at(payload, "error")), once_idle=True)
            case "PreToolUse" if text_at(payload, "tool_name") == "Bash":
                self._open_commands.add(text_at(payload, "tool_use_id"))
            case "Stop" if self._unanswered:
                self.turns.ended(asking(self._unanswered))
            case "Stop":
                said = text_at(payload, "last_assistant_message")
                self.turns.ended(TurnEnded(said), once_idle=bool(self._open_commands))
            case "Interrupt":
                self.box.touched(at)  # it puts queued messages back
                self.turns.background.clear()
                self.turns.ended(TurnEnded("", interrupted=True))

    def _hear_without_hooks(self, payload: Document) -> None:
        if text_at(payload, "type") == ANNOUNCEMENT:
            self._rollouts = text_at(payload, "rollouts")
        # `notify` also tells of subagents, and of the side thread that makes up a title.
        self._follow_rollout(text_at(payload, "thread-id"))
        if (turn := text_at(payload, "turn-id")) and turn == self._turn:
            self._end(turn, TurnEnded(text_at(payload, "last-assistant-message")))

    def _end(self, turn: str, outcome: Blocked | TurnEnded) -> None:
        self._ended_turns.add(turn)
        self.turns.background.clear()  # the user must hear of a failure now
        self.turns.ended(outcome)

    def _follow_rollout(self, named_in: str) -> None:
        if self._rollouts and (pattern := rollout_pattern(self._rollouts, named_in)):
            self._transcripts[pattern] = None

    def _skip_to_the_request_shown(self) -> None:
        """One dialog follows another with no hook between, if the command that was granted runs long."""
        for index, request in enumerate(self.turns.requests):
            if re.search(dialogs.command_pattern(request.payload), self._screen):
                del self.turns.requests[:index]
                return


def agent_of(payload: Document) -> str:
    thread = text_at(payload, "agent_id") or text_at(payload, "thread_id")
    return MAIN if thread == text_at(payload, "session_id") else thread
