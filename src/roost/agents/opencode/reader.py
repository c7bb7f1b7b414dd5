"""What roost's plugin tells of opencode, as events.

The plugin words both versions' events alike. It takes each order as the answer to a hook that waits,
so nothing is ever typed, and the screen isn't needed.
"""

import glob
import json
from collections.abc import Sequence

from roost.agents.documents import Document, count_at, list_at, text_at
from roost.agents.hooks import HookReader
from roost.agents.opencode.failures import failure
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
from roost.agents.sights import Sight
from roost.agents.turns import MAIN, Request
from roost.model.activity import Blocked, ConversationChanged, Heard, Ready, TurnEnded
from roost.model.intents import Answer, Delivery, Reply
from roost.model.journal import Entry

_REPLIES = {"allow": "once", "always": "always", "deny": "reject"}
_NO_ENTRY = 0  # a holder turns down a reply to this, and roost then tries again


class OpencodeReader(HookReader):
    def __init__(self) -> None:
        super().__init__()
        self._listeners: dict[str, int] = {}  # a kind of order → the entry of the hook that waits for one
        self._usage_file = ""
        self._current = ""  # the conversation that had the latest message
        self._busy: set[str] = set()  # conversations, subagents and commands

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        if "message" not in self._listeners or not self.turns.takes_a_message(now=now):
            return None
        return self._order("message", text=text)

    def answer(self, answer: Answer) -> Delivery:
        if not self.turns.requests or self.turns.requests[0].blocked.kind == "input":
            raise only_in_its_terminal()
        request = self.turns.requests[0]
        which = {key: text_at(request.payload, key) for key in ("session", "id")}
        if request.blocked.kind == "question":
            return self._order("question", **which, answers=answers_to(questions_in(request.payload), answer))
        decision = decision_in(answer)
        if decision == "always" and not list_at(request.payload, "always"):
            raise no_always()
        reason = answer.text if decision == "deny" else None
        return self._order("permission", **which, reply=_REPLIES[decision], text=reason or None)

    def leftovers(self) -> Sequence[Reply]:
        return ()

    def transcripts(self) -> Sequence[str]:
        return [glob.escape(self._usage_file)] if self._usage_file else []

    def tool_call(self, payload: Document) -> str:
        return _permission(payload).reason

    def look(self, lines: list[str], title: str, at: float) -> Sight | None:
        return None

    def find(self, finding: Document, at: float) -> None:
        """The file of usage has no findings."""

    def notice(self, entry: Entry) -> None:
        if entry.kind in ("answered", "abandoned"):
            gone = count_at(entry.data, "request")
            self._listeners = {kind: number for kind, number in self._listeners.items() if number != gone}

    def hear(self, event: str, payload: Document, entry: Entry) -> None:
        session = text_at(payload, "session")
        match event:
            case "Loaded":
                self._usage_file = text_at(payload, "usage")
            case "Listening":
                self._listeners |= {text_at(kind): entry.number for kind in list_at(payload, "kinds")}
            case "Ready" if self.turns.standing is None:
                self.turns.ended(Ready())
            case "Failed":
                self.turns.ended(failure(payload))
            case "Message" if session:
                self._current, self.conversation = session, ConversationChanged(session)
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
            case "Idle":
                self._rest(session, payload)
            case "Permission" | "Question" | "Form":
                agent = MAIN if session == self._current else session
                self.turns.asked(Request(agent, _asked(event, payload), entry.at, entry.number, payload))
            case "Settled":
                for request in self.turns.requests:
                    if text_at(request.payload, "id") == text_at(payload, "id"):
                        self.turns.answered(request.number, entry.at)
        self.turns.background = self._busy - {self._current}

    def _rest(self, session: str, payload: Document) -> None:
        self._busy.discard(session)
        self.turns.moved_on(session)
        if session != self._current:
            return
        if text_at(payload, "error"):
            self._busy.clear()  # the user must hear of a failure now
            self.turns.ended(failure(payload))
        else:
            self.turns.ended(TurnEnded(text_at(payload, "last_assistant_message")))

    def _order(self, kind: str, **fields: object) -> Reply:
        return Reply(self._listeners.get(kind, _NO_ENTRY), json.dumps({"kind": kind, **fields}))


def _asked(event: str, payload: Document) -> Blocked:
    if event == "Permission":
        return _permission(payload)
    if event == "Question":
        return asking(questions_in(payload))
    return Blocked("input", headline(text_at(payload, "reason")))


def _permission(payload: Document) -> Blocked:
    return permission_for(text_at(payload, "tool_name"), text_at(payload, "subject"))
