"""What runs in an app-server: the turns of the conversation and its subagents, and commands."""

from roost.agents.codex.items import call_in
from roost.agents.documents import Document, count_at, table_at, text_at
from roost.model.usage import Response


class Work:
    def __init__(self) -> None:
        self.turns: dict[str, str] = {}  # by thread; empty for one that is about to start
        self.commands: set[str] = set()  # by item
        self.edits: dict[str, str] = {}  # their files by item, which a request for approval leaves out
        self.models: dict[str, str] = {}  # by thread, for its next turn
        self._turn_models: dict[str, str | None] = {}  # by turn, for each that this process has run
        self._threads: set[str] = set()  # those that have begun a turn

    def hear(self, method: str, parameters: Document) -> None:
        thread, item = text_at(parameters, "threadId"), table_at(parameters, "item")
        match method, text_at(item, "type"):
            case "turn/started", _:
                self.turns[thread] = turn = text_at(parameters, "turn", "id")
                self._turn_models[turn] = self.models.get(thread)
                self._threads.add(thread)
            case "turn/completed" | "thread/closed", _:
                self.turns.pop(thread, None)
            case "item/started", "commandExecution":
                self.commands.add(text_at(item, "id"))
            case "item/started", "fileChange" if edit := call_in(item, 0):
                self.edits[edit.id] = edit.subject
            case "item/completed", _:
                self.commands.discard(text_at(item, "id"))
                self.edits.pop(text_at(item, "id"), None)
            case "item/started", "subAgentActivity" if text_at(item, "kind") == "started":
                subagent = text_at(item, "agentThreadId")
                self.models[subagent] = text_at(item, "model")
                if subagent not in self._threads:  # its parent's turn may end before its own begins
                    self.turns[subagent] = ""

    def response_in(self, update: Document, at: float) -> Response | None:
        """The running total names it, because Codex repeats an update: on a resume, and with a limit."""
        turn, last = text_at(update, "turnId"), table_at(update, "tokenUsage", "last")
        given, cached = count_at(last, "inputTokens"), count_at(last, "cachedInputTokens")
        if turn not in self._turn_models or not given:
            return None
        key = f"{text_at(update, 'threadId')} {count_at(update, 'tokenUsage', 'total', 'totalTokens')}"
        model = self._turn_models[turn] or None
        return Response(key, at, model, max(given - cached, 0), cached, count_at(last, "outputTokens"))
