"""What roost's plugin tells of opencode, as events.

The plugin words both versions' events alike. It takes each order as the answer to a hook that waits,
so nothing is ever typed. The screen is read only if the plugin is still silent long after the start.
"""

import glob
import json
from collections.abc import Sequence

from roost.agents.documents import Document, count_at, list_at, text_at
from roost.agents.hooks import HookReader
from roost.agents.opencode.failures import delay, failure, outcome
from roost.agents.opencode.screen import sight_of
from roost.agents.requests import (
    answers_to,
    asking,
    decision_in,
    headline,
    no_always,
    only_in_its_terminal,
    permission_for,
    questions_in,
)
from roost.agents.sights import Busy, Sight
from roost.agents.turns import MAIN, Request
from roost.holder.protocol import SECOND_LOOK
from roost.model.activity import Blocked, ConversationChanged, Heard, Ready
from roost.model.intents import Answer, Delivery, Reply
from roost.model.journal import Entry

_REPLIES = {"allow": "once", "always": "always", "deny": "reject"}
_NO_ENTRY = 0  # a holder turns down a reply to this, and roost then tries again
_TIME_TO_START = SECOND_LOOK - 5  # the holder sets that timer a moment before it starts the process


class OpencodeReader(HookReader):
    def __init__(self) -> None:
        super().__init__()
        self._listeners: dict[str, int] = {}  # a kind of order → the entry of the hook that waits for one
        self._files: list[str] = []
        self._overdue_at: float | None = None  # None once the plugin has told of a status
        self._current = ""  # the conversation that had the latest message
        self._busy: set[str] = set()  # conversations, subagents and commands

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        if "message" not in self._listeners or not self.turns.takes_a_message(now=now):
            return None
        if self._current in self._busy and not now:  # it waits for a limit to pass
            return None
        return self._order("message", text=text)

    def answer(self, answer: Answer) -> Delivery:
        if not self.turns.requests or self.turns.requests[0].blocked.kind == "input":
            raise only_in_its_terminal()
        request = self.turns.requests[0]
        which = _which(request)
        if request.blocked.kind == "question":
            return self._order("question", **which, answers=answers_to(questions_in(request.payload), answer))
        decision = decision_in(answer)
        if decision == "always" and not list_at(request.payload, "always"):
            raise no_always()
        reason = answer.text if decision == "deny" else None
        return self._order("permission", **which, reply=_REPLIES[decision], text=reason or None)

    def interrupt(self) -> Delivery | None:
        dialogs = [_which(request) | {"kind": request.blocked.kind} for request in self.turns.requests]
        sessions = sorted({dialog["session"] for dialog in dialogs} | (self._busy & {self._current}))
        return self._order("interrupt", sessions=sessions, dialogs=dialogs) if sessions else None

    def leftovers(self) -> Sequence[Reply]:
        return ()

    def transcripts(self) -> Sequence[str]:
        return [glob.escape(file) for file in self._files if file]

    def tool_call(self, payload: Document) -> str:
        return _permission(payload).reason

    def look(self, lines: list[str], title: str, at: float) -> Sight | None:
        if self._overdue_at is None or at < self._overdue_at:
            return None
        sight = sight_of(lines, has_plugin=bool(self._files))
        if isinstance(sight, Busy):
            self.turns.worked(at)
        return sight

    def find(self, finding: Document, at: float) -> None:
        """The plugin's files have no findings."""

    def notice(self, entry: Entry) -> None:
        if entry.kind == "started":
            self._overdue_at = entry.at + _TIME_TO_START
        elif entry.kind in ("answered", "abandoned"):
            gone = count_at(entry.data, "request")
            self._listeners = {kind: number for kind, number in self._listeners.items() if number != gone}

    def hear(self, event: str, payload: Document, entry: Entry) -> None:
        session = text_at(payload, "session")
        match event:
            case "Loaded":
                self._files = [text_at(payload, "transcript"), text_at(payload, "usage")]
                self._current = session
            case "Listening":
                self._listeners |= {text_at(kind): entry.number for kind in list_at(payload, "kinds")}
            case "Ready" if self._overdue_at is not None or self.turns.standing is None:
                self.turns.ended(Ready())
            case "Failed":
                self.turns.ended(failure(payload))
            case "Message" if session:
                self._current, self.conversation = session, ConversationChanged(session)
                self._busy.add(session)
                self.receipts.append(Heard(text_at(payload, "prompt")))
                self.turns.worked(entry.at)
            case "Model" if session == self._current:
                effort = text_at(payload, "effort")
                self.model = headline(text_at(payload, "model"))
                self.effort = None if effort in ("", "default") else headline(effort)
            case "Busy" if session:
                self._busy.add(session)
                if session == self._current:
                    self.turns.worked(entry.at)
            case "Delayed" if session == self._current:
                self.turns.ended(delay(payload))
            case "Idle":
                self._rest(session, payload)
            case "Permission" | "Question" | "Form":
                agent = MAIN if session == self._current else session
                self.turns.asked(Request(agent, _asked(event, payload), entry.at, entry.number, payload))
            case "Settled":
                for request in self.turns.requests:
                    if text_at(request.payload, "id") == text_at(payload, "id"):
                        self.turns.answered(request.number, entry.at)
        if event in ("Ready", "Failed", "Message", "Busy"):
            self._overdue_at = None
        self.turns.background = self._busy - {self._current}

    def _rest(self, session: str, payload: Document) -> None:
        self._busy.discard(session)
        self.turns.moved_on(session)
        if session != self._current:
            return
        if text_at(payload, "error"):
            self._busy.clear()  # the user must hear of a failure now
        self.turns.ended(outcome(payload))

    def _order(self, kind: str, **fields: object) -> Reply:
        return Reply(self._listeners.get(kind, _NO_ENTRY), json.dumps({"kind": kind, **fields}))


def _which(request: Request) -> dict[str, str]:
    return {key: text_at(request.payload, key) for key in ("session", "id")}


def _asked(event: str, payload: Document) -> Blocked:
    if event == "Permission":
        return _permission(payload)
    if event == "Question":
        return asking(questions_in(payload))
    return Blocked("input", headline(text_at(payload, "reason")))


def _permission(payload: Document) -> Blocked:
    return permission_for(text_at(payload, "tool_name"), text_at(payload, "subject"))
