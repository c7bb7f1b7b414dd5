"""opencode as a chat: `opencode acp`, with roost's plugin for all that the protocol leaves out.

The protocol opens the conversation, chooses the model, takes the messages and streams the words. But
version 1 passes on no subagent's permission and no failure's status, and version 2 takes no message in
a turn and tells nothing of a turn that background work wakes. So the plugin has the say on permissions,
tool calls and the end of a turn, as it does in a terminal.
"""

from collections.abc import Sequence
from datetime import UTC, datetime

from roost.agents.acp.chat import AcpChat
from roost.agents.acp.choices import DEFAULT, Topic
from roost.agents.acp.messages import NEEDS_A_LOGIN, cancellation
from roost.agents.chat import OpenRequest
from roost.agents.documents import Document, list_at, parse_json, table_at, text_at, value_at
from roost.agents.harness import Gleaning
from roost.agents.opencode.failures import delay, failure, outcome
from roost.agents.opencode.reader import OpencodeReader
from roost.agents.opencode.transcript import OpencodeTranscript
from roost.model.activity import Blocked, TurnEnded
from roost.model.errors import Refusal
from roost.model.intents import Answer, Delivery, Outgoing
from roost.model.journal import Entry
from roost.model.transcript import Notice, PictureFile, Plan, ToolCall, Words
from roost.model.usage import Cost

_PLUGINS = "plugin-"  # begins the keys of the requests that it told of


class OpencodeChat(AcpChat):
    def __init__(self) -> None:
        super().__init__()
        self._plugin = OpencodeReader()
        self._record = OpencodeTranscript()
        self._is_plugin_ready = False
        self._ending: TurnEnded | Blocked | None = TurnEnded("")  # None from a turn's start to its end
        self._limit: Blocked | None = None  # for which roost is ending the turn
        self._is_unprompted = False  # the turn is one of which the protocol tells nothing
        self._unseen: list[str] = []  # the texts of the prompts that the plugin has yet to tell of
        self._recorded: set[str] = set()  # the ids of this turn's calls
        self._pictures: list[PictureFile] = []

    def transcripts(self) -> Sequence[str]:
        return self._plugin.transcripts()

    def gleanings(self) -> list[Gleaning | Cost]:
        pictures, self._pictures = self._pictures, []
        return [*pictures, *super().gleanings()]

    def explain(self, entry: Entry) -> str:
        return self._plugin.explain(entry) if entry.kind == "hook" else super().explain(entry)

    def wishes(self) -> dict[Topic, str]:
        wishes = super().wishes()
        wishes.pop("mode", None)  # its modes are its agents, which don't bear on roost's limits
        if agent := text_at(self.setup, "agent"):
            wishes = {"mode": agent, **wishes}
        if self._is_version_1 and (self.setup.get("model") or not self.setup.get("conversation")):
            wishes.setdefault("effort", DEFAULT)  # or it takes the model's first variant
        return wishes

    def became_ready(self) -> None:
        """Version 2's plugin first waits for roost's tools."""
        if self._is_plugin_ready and self.is_set_up:
            super().became_ready()

    def steering(self, message: Outgoing) -> Delivery | None:
        if self._is_version_1:
            return self.prompting(message)
        if message.images or self._unseen or self._ending:
            return None
        return self._plugin.deliver(message.text, now=True)

    def answering(self, request: OpenRequest, answer: Answer) -> Delivery:
        if "method" in request.message:
            return super().answering(request, answer)
        if request.blocked.kind != "permission" and not self._is_version_1:
            raise Refusal(
                "opencode takes no answer to this in a chat.", hint="Interrupt it, and answer in a message."
            )
        return self._plugin.answer(answer)

    def interrupt(self) -> Delivery | None:
        return self._plugin.interrupt() or super().interrupt()

    def note_prompt(self, key: str, prompt: Document, at: float) -> None:
        super().note_prompt(key, prompt, at)
        self._unseen.append("".join(text_at(block, "text") for block in list_at(prompt, "prompt")).strip())
        self._ending, self._is_unprompted = None, False

    def prompt_ended(self, reply: Document, at: float) -> None:
        told = self.outcome_of(reply, at)
        if not self._will_plugin_tell(reply):
            self._ending = self._ending or told
        self._end_turn_if_over()

    def hear_permission(self, asked: Document, at: float) -> None:
        """The plugin tells of it too, and opencode goes on once either has the answer."""

    def hear_update(self, update: Document, at: float) -> None:
        if value_at(update, "_meta", "opencode/child-session"):
            return
        match update.get("sessionUpdate"):
            case "config_option_update" | "notice":
                super().hear_update(update, at)
            case "agent_message_chunk" | "agent_thought_chunk" if not self._is_unprompted:
                super().hear_update(update, at)
            case "tool_call" if self.prompts and text_at(update, "toolCallId") not in self._recorded:
                # The plugin's account takes longer to come, so this keeps its place among the words.
                self.scribe.end_words()
                time = datetime.fromtimestamp(at, UTC).isoformat()
                name = text_at(update, "name") or text_at(update, "title")
                self._note_record({"kind": "call", "id": update.get("toolCallId"), "at": time, "name": name})

    def notice(self, entry: Entry) -> None:
        payload = parse_json(entry.data.get("payload")) if entry.kind == "hook" else None
        event = text_at(payload, "hook_event_name")
        if event in ("Question", "Form") and not (self._is_version_1 or self._is_unprompted):
            return  # it comes as a form of the protocol's
        self._plugin.read(entry)
        if payload:
            self.background = set(self._plugin.turns.background)
            self._hear_plugin(event, payload, entry.at)
            forms = {key: each for key, each in self.requests.items() if not key.startswith(_PLUGINS)}
            self.requests = forms | {
                f"{_PLUGINS}{each.number}": OpenRequest(each.blocked, {})
                for each in self._plugin.turns.requests
            }

    @property
    def _is_version_1(self) -> bool:
        return bool(self.setup.get("is_version_1"))

    def _hear_plugin(self, event: str, payload: Document, at: float) -> None:
        is_ours = text_at(payload, "session") == self.session
        match event:
            case "Ready":
                self._is_plugin_ready = True
                self.became_ready()
            case "Failed":
                self.turn_ended(failure(payload))
            case "Recorded":
                self._note_record(table_at(payload, "line"))
            case "Message" if is_ours:
                self._note_message(text_at(payload, "prompt"), at)
            case "Busy" if is_ours:
                self._is_unprompted = self._is_unprompted or self._ending is not None
                self._ending = None
                self.turn_began()
            case "Delayed" if is_ours and self.prompts:  # until its next try, it would take no message
                self._limit = delay(payload)
                self.owe(self.next_key(), cancellation(self.session))
            case "Delayed" if is_ours:
                self.turn_ended(delay(payload))
            case "Idle" if is_ours:
                self._ending = outcome(payload)
                self._end_turn_if_over()

    def _note_message(self, text: str, at: float) -> None:
        self.has_stored_the_conversation()
        if self._is_version_1 or text.strip() in self._unseen:
            self._unseen.clear()
            self._ending = None if self.prompts else self._ending
        else:
            self.turn_began()
            self.heard(text)
            self.scribe.said(at, "user", text)

    def _note_record(self, line: Document) -> None:
        for each in self._record.read(line):
            if isinstance(each, PictureFile):
                self._pictures.append(each)
            elif isinstance(each, ToolCall | Plan | Notice) or (
                isinstance(each, Words) and self._is_unprompted
            ):
                self._recorded.add(each.id)
                self.notebook.put(each)

    def _will_plugin_tell(self, reply: Document) -> bool:
        """Not of a prompt that was turned down or cancelled before its turn began."""
        if error := table_at(reply, "error"):
            is_providers = text_at(error, "data", "errorName").startswith(("APIError", "provider."))
            return is_providers or (error.get("code") == NEEDS_A_LOGIN and not self._is_version_1)
        return text_at(reply, "result", "stopReason") != "cancelled" or not self._unseen

    def _end_turn_if_over(self) -> None:
        if self._ending and not self.prompts:
            self._recorded.clear()
            self.turn_ended(self._limit or self._ending)
            self._limit = None
