"""What the readers of harnesses with hooks have in common."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Sequence

from roost.agents.documents import Document, parse_json, table_at, text_at
from roost.agents.message_box import MessageBox
from roost.agents.requests import headline
from roost.agents.sights import Sight, visible_lines
from roost.agents.turns import Standing, Turns
from roost.model.activity import AgentEvent, ConversationChanged, Heard, ModelReported
from roost.model.journal import Entry

_HOOK_TIMEOUT = 30  # seconds; the command gives up sooner by itself
_TELLING_FIELDS = ("prompt", "error", "last_assistant_message", "last-assistant-message", "source", "reason")


def hook_group(command: Sequence[str], timeout: int = _HOOK_TIMEOUT) -> Document:
    """An item of an event's list of hooks."""
    return shell_hook_group(shlex.join(command), timeout)


def shell_hook_group(line: str, timeout: int = _HOOK_TIMEOUT) -> Document:
    """It is silent even when its program has gone."""
    return {"hooks": [{"type": "command", "command": f"{line} 2>/dev/null || true", "timeout": timeout}]}


class HookReader(ABC):
    """A subclass keeps these attributes up to date, and each change of one becomes an event."""

    def __init__(self) -> None:
        self.turns = Turns()
        self.box = MessageBox()
        self.conversation: ConversationChanged | None = None
        self.model: str | None = None
        self.effort: str | None = None
        self.receipts: list[Heard] = []

    def read(self, entry: Entry) -> list[AgentEvent]:
        before, self.receipts = self._known(), []
        if entry.kind == "hook" and (payload := parse_json(entry.data.get("payload"))):
            self.hear(text_at(payload, "hook_event_name"), payload, entry)
        elif entry.kind == "finding":
            self.find(table_at(entry.data, "finding"), entry.at)
        elif entry.kind == "screen":
            lines = visible_lines(text_at(entry.data, "text"))
            if sight := self.look(lines, text_at(entry.data, "title"), entry.at):
                self.turns.saw(sight, entry.at)
        else:
            if entry.kind in ("typed", "sent"):
                self.box.touched(entry.at)
            self.notice(entry)
        changes = [now for now, then in zip(self._known(), before, strict=True) if now and now != then]
        return [*(receipt for receipt in self.receipts if receipt.text), *changes]

    def explain(self, entry: Entry) -> str:
        if entry.kind == "finding":
            finding = table_at(entry.data, "finding")
            what, detail = f"Its transcript: {text_at(finding, 'what')}", text_at(finding, "text")
        elif payload := parse_json(entry.data.get("payload")):
            what = text_at(payload, "hook_event_name") or text_at(payload, "type")
            details = (text_at(payload, field) for field in _TELLING_FIELDS)
            detail = self.tool_call(payload) if "tool_name" in payload else ", ".join(filter(None, details))
        else:
            what, detail = text_at(entry.data, "payload"), ""
        return headline(f"{what}: {detail.strip()}" if detail else what)

    @abstractmethod
    def hear(self, event: str, payload: Document, entry: Entry) -> None:
        """Take in a hook's payload."""

    @abstractmethod
    def find(self, finding: Document, at: float) -> None:
        """Take in what the harness's transcript reader found. Each has a `what` and a `text`."""

    @abstractmethod
    def look(self, lines: list[str], title: str, at: float) -> Sight | None:
        """What the screen shows, or None if that says nothing of the agent's status."""

    @abstractmethod
    def notice(self, entry: Entry) -> None:
        """Take in any other entry."""

    @abstractmethod
    def tool_call(self, payload: Document) -> str:
        """The call that a hook is about, in a line."""

    def _known(self) -> tuple[ConversationChanged | None, ModelReported | None, Standing | None]:
        model = ModelReported(self.model, self.effort) if self.model else None
        return self.conversation, model, self.turns.standing
