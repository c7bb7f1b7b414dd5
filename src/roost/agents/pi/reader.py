"""The reports of roost's extension in pi, as events.

The extension comes from a flag, which no child inherits: an agent started in its shell is never heard.
"""

import glob
import json
import re
from collections.abc import Sequence

from roost.agents.documents import Document, parse_json, text_at
from roost.agents.pi.reports import conversation_in, dialog_reason, gist_of, model_in, outcome_in
from roost.agents.requests import headline, only_in_its_terminal
from roost.agents.turns import Standing
from roost.model.activity import (
    AgentEvent,
    Blocked,
    ConversationChanged,
    Heard,
    ModelReported,
    Ready,
    WaitingKind,
    Worked,
)
from roost.model.intents import Answer, Delivery, Post, Reply
from roost.model.journal import Entry

_KINDS_OF_DIALOG: dict[str, WaitingKind] = {
    "confirm": "permission",
    "select": "question",
    "input": "question",
}
_QUESTION_OF_TRUST = "Trust project folder?"
_ANY_DIALOG = re.compile(r"↑↓ navigate|\[y/N\]")


class PiReader:
    def __init__(self) -> None:
        self._conversation: ConversationChanged | None = None
        self._model: ModelReported | None = None
        self._state: Standing | None = None  # apart from any dialog; None while it is starting
        self._dialog: Blocked | None = None  # of an extension
        self._dialog_holds_up_work = False  # which may be a turn that has yet to be reported
        self._dialog_on_screen: Blocked | None = None  # before any extension can tell
        self._inbox = ""
        self._transcripts: dict[str, None] = {}

    def read(self, entry: Entry) -> list[AgentEvent]:
        before = self._known()
        receipts: list[AgentEvent] = []
        if entry.kind == "screen" and self._state is None:
            self._dialog_on_screen = _dialog_in(text_at(entry.data, "text"))
        elif entry.kind == "hook" and (report := parse_json(entry.data.get("payload"))):
            self._hear(report)
            if text_at(report, "event") == "heard" and (text := text_at(report, "text")):
                receipts.append(Heard(text))
        changes = (now for now, then in zip(self._known(), before, strict=True) if now and now != then)
        return [*receipts, *changes]

    def explain(self, entry: Entry) -> str:
        payload = text_at(entry.data, "payload")
        return gist_of(parse_json(payload) or {}) or headline(payload)

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        if not self._inbox or self._dialog or (self._state == Worked() and not now):
            return None
        return Post(self._inbox, json.dumps({"text": text, "now": now}) + "\n")

    def answer(self, answer: Answer) -> Delivery:
        raise only_in_its_terminal()  # its only dialogs are those of the user's extensions

    def interrupt(self) -> Delivery | None:
        if not self._inbox or not self._is_busy():
            return None
        return Post(self._inbox, json.dumps({"interrupt": True}) + "\n")

    def leftovers(self) -> Sequence[Reply]:
        return ()

    def transcripts(self) -> Sequence[str]:
        return list(self._transcripts)

    def _known(self) -> tuple[ConversationChanged | None, ModelReported | None, Standing | None]:
        return self._conversation, self._model, self._standing()

    def _standing(self) -> Standing | None:
        if self._state is None:
            return Blocked("startup", self._dialog.reason) if self._dialog else self._dialog_on_screen
        # A dialog over a resting agent is a menu that the user opened.
        return self._dialog if self._dialog and self._is_busy() else self._state

    def _is_busy(self) -> bool:
        return self._state == Worked() or (self._dialog is not None and self._dialog_holds_up_work)

    def _hear(self, report: Document) -> None:
        self._conversation = conversation_in(report) or self._conversation
        self._model = model_in(report) or self._model
        if transcript := text_at(report, "transcript"):
            self._transcripts[glob.escape(transcript)] = None
        match text_at(report, "event"):
            case "ready":
                self._state, self._inbox = Ready(), text_at(report, "inbox")
            case "working":
                self._state = Worked()
            case "settled":
                self._state = outcome_in(report)
            case "no_key" if self._state != Worked():
                model = text_at(report, "model") or "a model"
                self._state = Blocked("sign_in", headline(f"pi has no key or login for {model}"))
            case "dialog":
                kind = _KINDS_OF_DIALOG.get(text_at(report, "kind"), "input")
                self._dialog = Blocked(kind, dialog_reason(text_at(report, "text")))
                self._dialog_holds_up_work = report.get("busy") is True
            case "dialog_closed":
                self._dialog = self._dialog_on_screen = None
            case "closing":
                self._dialog, self._inbox = None, ""


def _dialog_in(screen: str) -> Blocked | None:
    if not _ANY_DIALOG.search(screen):
        return None
    if _QUESTION_OF_TRUST in screen:
        return Blocked("trust", _QUESTION_OF_TRUST)
    return Blocked("startup", "pi asks something before it starts")
