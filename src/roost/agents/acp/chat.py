"""A conversation over the Agent Client Protocol: its turns, permissions and questions."""

import json

from roost.agents.acp import approvals, forms, messages
from roost.agents.acp.calls import subject_of
from roost.agents.acp.failures import failure
from roost.agents.acp.prompts import LACKS_IMAGES, images_in, prompt_for, words_of
from roost.agents.acp.scribe import Scribe
from roost.agents.acp.session import AcpSession
from roost.agents.acp.spending import Bill, response_in
from roost.agents.chat import OpenRequest, lines
from roost.agents.documents import Document, table_at, text_at, value_at
from roost.agents.requests import asking, decision_in, no_always, permission_for
from roost.model.activity import Blocked, ConversationChanged, TurnEnded
from roost.model.errors import Refusal
from roost.model.intents import Answer, Delivery, Outgoing, Write

_PERMISSION = "session/request_permission"
_FORM = "elicitation/create"
_REASON = "roost/reason"  # for a denial. The protocol has no place for one, so it follows as a message.
_CUT_SHORT = {
    "max_tokens": "The turn ended at the model's limit of tokens.",
    "max_turn_requests": "The turn ended at the agent's limit of requests.",
    "refusal": "The model refused to go on.",
}


class AcpChat(AcpSession):
    def __init__(self) -> None:
        super().__init__()
        self.scribe = Scribe(self.notebook)
        self.prompts: set[str] = set()  # the ids of those that the agent has not replied to
        self._bill = Bill(is_continued=False)
        self._has_prompted = False
        self._reasons: list[str] = []

    def begin(self, at: float) -> None:
        self._bill = Bill(is_continued=bool(self.setup.get("conversation")))
        super().begin(at)

    def say(self, message: Outgoing) -> Delivery | None:
        return super().say(message) if self.is_set_up else None

    def prompting(self, message: Outgoing) -> Write:
        return lines(self._prompt(message))

    def steering(self, message: Outgoing) -> Delivery | None:
        """The protocol has no way to join a turn."""
        return None

    def answering(self, request: OpenRequest, answer: Answer) -> Delivery:
        asked = request.message
        if asked.get("method") == _FORM:
            return lines(messages.reply(asked, forms.filled_in(table_at(asked, "params"), answer)))
        decision = decision_in(answer)
        if not (outcome := approvals.outcome_of(decision, asked)):
            only_always = Refusal(
                "The agent offers no way to allow this once.", "Answer with --always or --deny."
            )
            raise no_always() if decision == "always" else only_always
        reason = {"_meta": {_REASON: answer.text}} if decision == "deny" and answer.text else {}
        return lines(messages.reply(asked, outcome | reason))

    def interrupting(self) -> Delivery | None:
        asked = (request.message for request in self.requests.values() if "method" in request.message)
        return lines(messages.cancellation(self.session), *map(_cancelled, asked))

    def hear(self, message: Document, at: float) -> None:
        method, params = text_at(message, "method"), table_at(message, "params")
        if not method and text_at(message, "id") in self.prompts:
            self.prompts.remove(text_at(message, "id"))
            self.prompt_ended(message, at)
        elif not method:
            self.take_reply(message)
        elif "id" in message:
            self._hear_request(message, at)
        elif method == "$/cancel_request":
            if request := self.requests.pop(_key(params.get("requestId")), None):
                self.owe(self.next_key(), _cancelled(request.message))
        elif method == "session/update" and params.get("sessionId") == self.session:
            self.hear_update(table_at(params, "update"), at)

    def note_sent(self, message: Document, at: float) -> None:
        method, params = text_at(message, "method"), table_at(message, "params")
        if method == "session/prompt":
            self.note_prompt(text_at(message, "id"), params, at)
        elif method == "session/cancel":
            self.scribe.is_cancelled = True
            self._reasons.clear()
        elif not method and (request := self.requests.pop(_key(message.get("id")), None)):
            result = table_at(message, "result")
            if approvals.is_denial(result, request.message) and not self.scribe.is_cancelled:
                self.scribe.refused(text_at(request.message, "params", "toolCall", "toolCallId"))
            if reason := text_at(result, "_meta", _REASON):
                self._reasons.append(reason)

    def turn_began(self) -> None:
        if not self.is_in_turn:
            self.scribe.begin_turn()
        super().turn_began()

    def prompt_ended(self, reply: Document, at: float) -> None:
        if usage := table_at(reply, "result", "usage"):
            model = self.model.model if self.model else None
            self.notebook.responded(response_in(usage, f"{text_at(reply, 'id')}@{at}", at, model))
        self._conclude(self.outcome_of(reply, at))

    def outcome_of(self, reply: Document, at: float) -> TurnEnded | Blocked:
        if self.scribe.is_cancelled:  # some agents then reply with an error
            return TurnEnded("", interrupted=True)
        if "error" in reply:
            return failure(table_at(reply, "error"))
        self.has_stored_the_conversation()
        if why := _CUT_SHORT.get(text_at(reply, "result", "stopReason")):
            self.remark(at, why)
        return TurnEnded(self.scribe.last_message)

    def has_stored_the_conversation(self) -> None:
        """Agents store none before its first message."""
        if self.can_continue:
            self.conversation = ConversationChanged(self.session)

    def note_prompt(self, key: str, prompt: Document, at: float) -> None:
        self.prompts.add(key)
        self.turn_began()
        self.heard(words_of(prompt))  # the protocol has no receipt before the turn's end
        self.scribe.said(at, "user", words_of(prompt), images_in(prompt))
        if value_at(prompt, "_meta", LACKS_IMAGES):
            self.remark(at, "The agent takes no images, so it got the message without them.")

    def hear_update(self, update: Document, at: float) -> None:
        match update.get("sessionUpdate"):
            case "config_option_update":
                self.note_choices(update)
            case "usage_update" if cost := self._bill.cost_in(update):
                self.spent(cost)
            case "notice":
                self.remark(
                    at, ": ".join(filter(None, (text_at(update, key) for key in ("title", "description"))))
                )
            case _ if not self.prompts:
                pass  # the history that a loaded conversation replays
            case "compaction_update" if update.get("status") == "completed":
                self.remark(at, "The conversation was compacted.")
            case "agent_message_chunk" | "agent_thought_chunk" | "tool_call" | "tool_call_update" | "plan":
                self._has_prompted = True
                self.has_stored_the_conversation()
                self.scribe.note(update, at)

    def hear_permission(self, asked: Document, at: float) -> None:
        call = self.scribe.asked_about(table_at(asked, "params", "toolCall"), at)
        decision = approvals.standing_decision(self.setup, call)
        if decision and (outcome := approvals.outcome_of(decision, asked)):
            self.owe(self.next_key(), messages.reply(asked, outcome))
            if decision == "deny":
                self.scribe.refused(text_at(call, "toolCallId"))
        else:
            blocked = permission_for(text_at(call, "kind") or "tool", subject_of(call))
            self.requests[_key(asked["id"])] = OpenRequest(blocked, asked)

    def _hear_request(self, asked: Document, at: float) -> None:
        method, params = asked["method"], table_at(asked, "params")
        if method != _PERMISSION and (method != _FORM or params.get("mode", "form") != "form"):
            self.owe(self.next_key(), messages.not_offered(asked))
        elif self.scribe.is_cancelled and self.is_in_turn:
            self.owe(self.next_key(), _cancelled(asked))
        elif method == _FORM:
            self.requests[_key(asked["id"])] = OpenRequest(asking(forms.questions_of(params)), asked)
        else:
            self.hear_permission(asked, at)

    def _prompt(self, message: Outgoing) -> Document:
        has_them = self.takes_a_system_prompt or self._has_prompted or self.setup.get("conversation")
        instructions = "" if has_them else text_at(self.setup, "instructions")
        takes_images = bool(value_at(self.abilities, "promptCapabilities", "image"))
        params = prompt_for(message, instructions, takes_images=takes_images)
        return messages.request(message.key, "session/prompt", {"sessionId": self.session, **params})

    def _conclude(self, outcome: TurnEnded | Blocked) -> None:
        reasons, self._reasons = self._reasons, []
        if reasons and isinstance(outcome, TurnEnded):
            self.notebook.close_all()
            self.scribe.begin_turn()
            key = self.next_key()
            self.owe(key, self._prompt(Outgoing(key, "\n\n".join(reasons))))
        else:
            self.turn_ended(outcome)


def _key(request_id: object) -> str:
    return json.dumps(request_id)


def _cancelled(asked: Document) -> Document:
    return messages.reply(asked, forms.CANCELLED if asked.get("method") == _FORM else approvals.CANCELLED)
