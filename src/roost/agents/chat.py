"""What the readers of protocols have in common. Each side's lines are JSON, and both are in the journal."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from roost.agents.documents import Document, json_lines, parse_json, table_at, text_at
from roost.agents.harness import Gleaning
from roost.agents.notebook import Notebook
from roost.agents.requests import headline
from roost.agents.turns import Standing
from roost.model.activity import (
    AgentEvent,
    Blocked,
    ConversationChanged,
    Heard,
    ModelReported,
    Ready,
    TurnEnded,
    Worked,
)
from roost.model.errors import Refusal
from roost.model.intents import Answer, Delivery, Outgoing, Write
from roost.model.journal import Entry
from roost.model.transcript import Notice
from roost.model.usage import Cost, Finding

_MODEL_CHOSEN = "model chosen"


def model_choice(key: str, at: float, model: str) -> Finding:
    """Journalled to have a running agent change its model."""
    return Finding(key, at, {"what": _MODEL_CHOSEN, "text": model})


def lines(*messages: Document) -> Write:
    return Write("".join(json.dumps(message) + "\n" for message in messages))


@dataclass(frozen=True)
class OpenRequest:
    """A permission or a question, with the message that asked."""

    blocked: Blocked
    message: Document


class Chat(ABC):
    """A subclass keeps these attributes up to date, and each change of one becomes an event.

    Its state changes only with an entry, never because roost asked what to send: that may not be sent.
    """

    def __init__(self) -> None:
        self.setup: Document = {}
        self.notebook = Notebook()
        self.conversation: ConversationChanged | None = None  # only one that a resume would find
        self.model: ModelReported | None = None
        self.requests: dict[str, OpenRequest] = {}  # oldest first
        self.background: set[str] = set()  # work that outlasts the turn, by id
        self.is_in_turn = False
        self._outcome: Ready | Blocked | TurnEnded | None = None  # None while it is starting
        self._is_ready = False
        self._receipts: list[AgentEvent] = []
        self._owed: dict[str, Write] = {}
        self._costs: dict[str, Cost] = {}
        self._notices = 0

    def read(self, entry: Entry) -> list[AgentEvent]:
        before, self._receipts = self._known(), []
        first_request = next(iter(self.requests), None)
        if entry.kind == "started":
            self.setup = table_at(entry.data, "setup")
            self.begin(entry.at)
        elif entry.kind == "line" and (message := parse_json(entry.data.get("text"))):
            self.hear(message, entry.at)
        elif entry.kind == "sent":
            self._owed.pop(text_at(entry.data, "id"), None)
            for message in json_lines(text_at(entry.data, "text")):
                self.note_sent(message, entry.at)
        elif entry.kind == "finding" and text_at(entry.data, "finding", "what") == _MODEL_CHOSEN:
            self.change_model(text_at(entry.data, "finding", "text"), f"model-{entry.number}")
        else:
            self.notice(entry)
        changes = [now for now, then in zip(self._known(), before, strict=True) if now and now != then]
        if first_request is not None and self.requests and first_request not in self.requests:
            # The next request is another wait, even if it reads the same.
            changes = [*(c for c in changes if not isinstance(c, Blocked)), Worked(), self._first.blocked]
        return [*self._receipts, *changes]

    def explain(self, entry: Entry) -> str:
        return headline(text_at(entry.data, "text") or text_at(entry.data, "finding", "what"))

    def say(self, message: Outgoing) -> Delivery | None:
        if not self._is_ready or self._owed or self.requests:
            return None
        if self.is_in_turn:
            return self.steering(message) if message.now else None
        return self.prompting(message)

    def answer(self, answer: Answer) -> Delivery:
        if not self.requests:
            raise Refusal("The agent no longer waits for an answer.", hint="See `roost inbox` again.")
        return self.answering(self._first, answer)

    def interrupt(self) -> Delivery | None:
        return self.interrupting() if self.is_in_turn or self.requests else None

    def owed(self) -> Mapping[str, Write]:
        return dict(self._owed)

    def gleanings(self) -> list[Gleaning | Cost]:
        costs, self._costs = self._costs, {}
        return [*self.notebook.take(), *costs.values()]

    def transcripts(self) -> Sequence[str]:
        return ()

    # What a subclass tells of

    def owe(self, key: str, *messages: Document) -> None:
        """Have these sent once, before any further message of the user's."""
        self._owed[key] = lines(*messages)

    def became_ready(self) -> None:
        """The handshake is over."""
        self._is_ready = True
        self._outcome = self._outcome or Ready()

    def heard(self, text: str) -> None:
        """The agent has taken a message: the receipt, without which it reads `unconfirmed`."""
        self._receipts.append(Heard(text))

    def turn_began(self) -> None:
        self.is_in_turn = True

    def turn_ended(self, outcome: TurnEnded | Blocked) -> None:
        """Also for a failure outside any turn, such as a handshake that asks for a login."""
        self.is_in_turn, self._outcome = False, outcome
        if isinstance(outcome, Blocked) or not self.background:
            self.background.clear()  # the user must hear of a failure now
            self.requests.clear()
        self.notebook.close_all()

    def spent(self, cost: Cost) -> None:
        """A running total of this process alone."""
        self._costs[cost.series] = cost

    def remark(self, at: float, text: str) -> None:
        """Add a notice to the transcript. The cause of a failed turn gets there without this."""
        self._notices += 1
        self.notebook.put(Notice(f"notice-{self._notices}", at, text))

    # What a subclass knows

    def notice(self, entry: Entry) -> None:  # noqa: B027
        """Take in any other entry, such as a hook's."""

    @abstractmethod
    def begin(self, at: float) -> None:
        """The process has started: `owe` the first of the handshake."""

    @abstractmethod
    def hear(self, message: Document, at: float) -> None:
        """Take in a line of the agent's. An unknown one is skipped; an unknown request gets an error."""

    @abstractmethod
    def note_sent(self, message: Document, at: float) -> None:
        """Take in a line of roost's, which comes before any reply to it."""

    @abstractmethod
    def change_model(self, model: str, key: str) -> None:
        """The user wants it from the next response on. `key` is free for what this `owe`s."""

    @abstractmethod
    def prompting(self, message: Outgoing) -> Write:
        """What begins a turn."""

    @abstractmethod
    def steering(self, message: Outgoing) -> Delivery | None:
        """What joins the running turn, or None if it must wait. The turn may end before it arrives."""

    @abstractmethod
    def answering(self, request: OpenRequest, answer: Answer) -> Delivery: ...

    @abstractmethod
    def interrupting(self) -> Delivery | None: ...

    @property
    def _first(self) -> OpenRequest:
        return next(iter(self.requests.values()))

    def _known(self) -> tuple[ConversationChanged | None, ModelReported | None, Standing | None]:
        if self.requests:
            return self.conversation, self.model, self._first.blocked
        return (
            self.conversation,
            self.model,
            Worked() if self.is_in_turn or self.background else self._outcome,
        )
