"""What the readers of harnesses with hooks have in common."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence

from roost.agents.documents import Document, parse_json, text_at
from roost.agents.sights import Sight, visible_lines
from roost.agents.turns import Standing, Turns
from roost.model.activity import AgentEvent, Blocked, ConversationChanged, ModelReported
from roost.model.errors import Invalid
from roost.model.intents import Answer, Delivery
from roost.model.journal import Entry
from roost.model.text import one_line, title_from

_HOOK_TIMEOUT = 30  # seconds; the command gives up sooner by itself


def hook_group(command: Sequence[str], timeout: int = _HOOK_TIMEOUT) -> Document:
    """An item of an event's list of hooks. It is silent even when its program has gone."""
    line = f"{shlex.join(command)} 2>/dev/null || true"
    return {"hooks": [{"type": "command", "command": line, "timeout": timeout}]}


def permission_for(tool: str, subject: str) -> Blocked:
    return Blocked("permission", one_line(title_from(f"{tool}: {subject.strip()}" if subject else tool)))


class HookReader(ABC):
    """A subclass keeps these attributes up to date, and each change of one becomes an event."""

    def __init__(self) -> None:
        self.turns = Turns()
        self.conversation: ConversationChanged | None = None
        self.model: str | None = None
        self.effort: str | None = None

    def read(self, entry: Entry) -> list[AgentEvent]:
        before = self._known()
        if entry.kind == "hook" and (payload := parse_json(entry.data.get("payload"))):
            self.hear(text_at(payload, "hook_event_name"), payload, entry.at)
        elif entry.kind == "screen":
            lines = visible_lines(text_at(entry.data, "text"))
            if sight := self.look(lines, text_at(entry.data, "title")):
                self.turns.saw(sight, entry.at)
        return [now for now, then in zip(self._known(), before, strict=True) if now and now != then]

    def explain(self, entry: Entry) -> str:
        return one_line(text_at(parse_json(entry.data.get("payload")), "hook_event_name"))

    def deliver(self, text: str, *, now: bool) -> Delivery | None:
        return None

    def answer(self, answer: Answer) -> Delivery:
        raise Invalid("Only its terminal can answer this.", hint="Attach, and answer there.")

    def transcripts(self) -> Sequence[str]:
        return ()

    @abstractmethod
    def hear(self, event: str, payload: Document, at: float) -> None:
        """Take in a hook's payload."""

    @abstractmethod
    def look(self, lines: list[str], title: str) -> Sight | None:
        """What the screen shows, or None if that says nothing of the agent's status."""

    def _known(self) -> tuple[ConversationChanged | None, ModelReported | None, Standing | None]:
        model = ModelReported(self.model, self.effort) if self.model else None
        return self.conversation, model, self.turns.standing


def unheard(harness: str, cause: str) -> str:
    """The notice for a launch whose hooks can't run."""
    return (
        f"{harness} runs no hooks, because of {cause}. roost goes by its screen alone, "
        "and a resume starts a new conversation."
    )
