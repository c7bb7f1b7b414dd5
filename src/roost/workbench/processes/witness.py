"""Says, for each entry of a journal, what it shows and who ended the wait."""

from roost.agents.harness import Reader
from roost.holder.protocol import A_BURST_OF_TYPING
from roost.model.activity import AgentEvent, Blocked, Ready, TurnEnded, Worked
from roost.model.course import Evidence
from roost.model.journal import Entry
from roost.workbench.happenings import IN_ITS_TERMINAL, IN_ROOST, Grounds

_LINES_OF_EVIDENCE = 14


class Witness:
    def __init__(self, reader: Reader | None) -> None:
        self._reader = reader
        self._calls: set[int] = set()
        self._last_move: tuple[str, float] | None = None  # by a person or by roost, since the wait began
        self._is_at_a_limit = False
        self.last_printed = ""

    def grounds(self, entry: Entry, events: list[AgentEvent]) -> Grounds:
        """It must be given every entry, in order."""
        if entry.kind == "call":
            self._calls.add(entry.number)
        elif entry.kind == "typed":
            self._last_move = IN_ITS_TERMINAL, entry.at
        elif entry.kind == "sent" or (entry.kind == "answered" and entry.data["request"] not in self._calls):
            self._last_move = IN_ROOST, entry.at
        by_itself = "the limit reset" if self._is_at_a_limit else "the agent went on by itself"
        grounds = Grounds(self._evidence(entry), self._last_move[0] if self._last_move else by_itself)
        for event in events:
            if isinstance(event, Blocked | TurnEnded | Ready | Worked):
                self._is_at_a_limit = isinstance(event, Blocked) and event.kind == "limit"
                may_still_type = self._last_move and entry.at - self._last_move[1] < A_BURST_OF_TYPING
                if entry.kind != "screen" or not may_still_type:
                    self._last_move = None
        return grounds

    def _evidence(self, entry: Entry) -> Evidence:
        if entry.kind == "screen":
            lines = [line.rstrip() for line in entry.data["text"].splitlines() if line.strip()]
            self.last_printed = "\n".join(lines[-_LINES_OF_EVIDENCE:])
            return Evidence("screen", self.last_printed)
        if self._reader and entry.kind in ("hook", "finding"):
            return Evidence("hook" if entry.kind == "hook" else "transcript", self._reader.explain(entry))
        if self._reader and entry.kind == "line":
            return Evidence("protocol", self._reader.explain(entry))
        if entry.kind == "started":
            return Evidence("process", f"Process {entry.data['pid']} started")
        return Evidence(
            "tool" if entry.kind == "call" else "roost", f"The journal's entry {entry.number}: {entry.kind}"
        )
