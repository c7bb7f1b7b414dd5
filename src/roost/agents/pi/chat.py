"""A chat over pi's RPC mode.

roost's extension reports among the protocol's lines. It tells what they don't: when the conversation
is on disk, when a limit resets, that a dialog has timed out, and in older versions that a turn is over.
"""

from roost.agents.chat import Chat, OpenRequest, lines
from roost.agents.documents import Document, list_at, parse_json, text_at
from roost.agents.pi.dialogs import NEED_NO_REPLY, dismissal, reply_to, waiting_for
from roost.agents.pi.failures import failure
from roost.agents.pi.probes import full_id
from roost.agents.pi.reports import STATUS_KEY, conversation_in, gist_of, model_in, outcome_in
from roost.agents.pi.stream import Stream
from roost.model.activity import Blocked, TurnEnded
from roost.model.intents import Answer, Delivery, Outgoing, Write
from roost.model.journal import Entry

# Before a leading slash, so that pi runs no command and expands no template. The extension takes it off.
SLASH_GUARD = "\N{WORD JOINER}"
_UNTRUSTED = (
    "pi has left out this project's own settings, extensions and skills, because it is not trusted. "
    "To load them, run /trust in pi in your checkout, then stop and resume this session."
)


class PiChat(Chat):
    def __init__(self) -> None:
        super().__init__()
        self._stream = Stream(self.notebook, self.spent)
        self._is_running = False
        self._is_compacting = False
        self._sees_images = True
        self._ending: TurnEnded | Blocked = TurnEnded("")
        self._is_interrupted = False
        self._unanswered: dict[str, Document] = {}  # prompts, by id
        self._queued: list[Document] = []  # prompts that pi has taken, and not yet shown to the model
        self._stranded: list[Document] = []  # those, while they are taken back to be sent again
        self._announced: list[str] = []  # the requests that were open at the extension's last `dialog`
        self._wanted_models: dict[str, str] = {}  # by the id of the commands that bring the change about

    def say(self, message: Outgoing) -> Delivery | None:
        """pi runs commands side by side, and turns down a prompt while an extension has it compact."""
        must_wait = self._wanted_models or self._stranded or (self._is_compacting and not self._is_running)
        return None if must_wait else super().say(message)

    def explain(self, entry: Entry) -> str:
        return gist_of(_report_in(parse_json(entry.data.get("text")))) or super().explain(entry)

    def begin(self, at: float) -> None:
        self.owe("start", {"type": "get_state"})

    def hear(self, message: Document, at: float) -> None:
        self._stream.hear(message, at)
        match text_at(message, "type"):
            case "response":
                self._hear_response(message, at)
            case "extension_ui_request":
                self._hear_request(message, at)
            case "queue_update":
                left = list_at(message, "steering")
                self._queued = [each for each in self._queued if each["message"] in left][-len(left) :]
            case "compaction_start" | "compaction_end" as stage:
                self._is_compacting = stage == "compaction_start"

    def note_sent(self, message: Document, at: float) -> None:
        match text_at(message, "type"):
            case "prompt":
                self._unanswered[text_at(message, "id")] = message
                self._is_interrupted = False
                self.turn_began()
            case "abort":
                self._is_interrupted = True
            case "extension_ui_response":
                self.requests.pop(text_at(message, "id"), None)

    def change_model(self, model: str, key: str) -> None:
        self._wanted_models[key] = model
        self.owe(key, {"type": "get_available_models", "id": key})

    def prompting(self, message: Outgoing) -> Write:
        return lines(_prompt(message))

    def steering(self, message: Outgoing) -> Write | None:
        return None if self._is_interrupted else lines(_prompt(message))

    def answering(self, request: OpenRequest, answer: Answer) -> Write:
        reply = reply_to(request.message, answer)
        if answer.decision == "deny" and answer.text:
            # First, so that it is in the queue when the model is next asked.
            return lines(_prompt(Outgoing(f"reason-{reply['id']}", answer.text)), reply)
        return lines(reply)

    def interrupting(self) -> Write:
        return lines({"type": "abort"}, *(dismissal(each.message) for each in self.requests.values()))

    def _hear_response(self, response: Document, at: float) -> None:
        key = text_at(response, "id")
        error = "" if response.get("success") else text_at(response, "error") or "pi turned it down."
        match text_at(response, "command"):
            case "get_state":
                self.became_ready()
            case "prompt" if key in self._unanswered:
                self._prompt_answered(key, text_at(response, "data", "disposition"), error, at)
            case "clear_queue":
                again, self._stranded = [each | {"id": f"{each['id']}-again"} for each in self._stranded], []
                if again and not error:  # or they are still in the queue
                    self.owe(again[0]["id"], *again)
            case "get_available_models" if key in self._wanted_models:
                self._choose_model(key, list_at(response, "data", "models"), at)
            case "set_model" if model := self._wanted_models.pop(key, None):
                if error:
                    self.remark(at, f"pi can't change to {model}: {error}")
                elif effort := text_at(self.setup, "effort"):  # or it would go back to the user's default
                    self.owe(f"{key}-effort", {"type": "set_thinking_level", "level": effort})

    def _prompt_answered(self, key: str, disposition: str, error: str, at: float) -> None:
        prompt = self._unanswered.pop(key)
        text = text_at(prompt, "message").removeprefix(SLASH_GUARD)
        self.heard(text)
        if prompt.get("images") and not self._sees_images:
            self.remark(at, "This model takes no images, so pi leaves them out.")
        if error or disposition == "handled":  # by an extension; either way it never becomes a message
            self._stream.add(at, {"role": "user", "content": text})
            self._ending = failure(error) if error else TurnEnded("")
            self._end_turn_if_over()
        elif disposition == "queued":
            self._queued.append(prompt)
            self._end_turn_if_over()
        else:
            self._is_running = True
            if self._is_interrupted:  # before there was a run to abort
                self.owe(f"{key}-abort", {"type": "abort"})

    def _choose_model(self, key: str, available: list[Document], at: float) -> None:
        wanted = self._wanted_models[key]
        found = [model for model in available if full_id(model) == wanted]
        found = found or [model for model in available if text_at(model, "id") == wanted]
        if len(found) == 1:
            model = {"provider": text_at(found[0], "provider"), "modelId": text_at(found[0], "id")}
            self.owe(f"{key}-set", {"type": "set_model", "id": key, **model})
        else:
            del self._wanted_models[key]
            problem = "several providers have it" if found else "it has no such model with a key or login"
            self.remark(at, f"pi can't change to {wanted}: {problem}.")

    def _hear_request(self, request: Document, at: float) -> None:
        key, method = text_at(request, "id"), text_at(request, "method")
        if blocked := waiting_for(request):
            self.requests[key] = OpenRequest(blocked, request)
        elif report := _report_in(request):
            self._hear_report(report, at)
        elif method == "notify":
            self.remark(at, text_at(request, "message"))
        elif method not in NEED_NO_REPLY:
            self.owe(f"dismiss-{key}", dismissal(request))

    def _hear_report(self, report: Document, at: float) -> None:
        self.conversation = conversation_in(report) or self.conversation
        self.model = model_in(report) or self.model
        self._sees_images = report.get("sees_images") is not False
        match text_at(report, "event"):
            case "ready" if report.get("trusted") is False:
                self.remark(at, _UNTRUSTED)
            case "working":
                self._is_running = True
                self.turn_began()
            case "settled":
                self._is_running, self._ending = False, outcome_in(report)
                self._end_turn_if_over()
            case "dialog":
                self._announced = list(self.requests)
            case "dialog_closed":  # it comes a moment late, when the next may be open
                for key in self._announced:
                    self.requests.pop(key, None)

    def _end_turn_if_over(self) -> None:
        if self._is_running or self._unanswered:
            return
        still_open = dict(self.requests)  # an extension may ask something as the turn ends
        self.turn_ended(self._ending)
        self.requests, self._is_interrupted = still_open, False
        if self._queued:
            # An interrupt leaves them in pi's queue, where they would wait for some later message.
            self._stranded, self._queued = self._queued, []
            self.owe(f"{self._stranded[0]['id']}-clear", {"type": "clear_queue"})


def _report_in(line: Document | None) -> Document:
    is_roosts = text_at(line, "statusKey") == STATUS_KEY
    return (parse_json(text_at(line, "statusText")) or {}) if is_roosts else {}


def _prompt(message: Outgoing) -> Document:
    """One that can steer starts a turn if there is none, so it can't come at a wrong moment."""
    return {
        "type": "prompt",
        "id": message.key,
        "message": SLASH_GUARD + message.text if message.text.startswith("/") else message.text,
        "images": [
            {"type": "image", "mimeType": each.media_type, "data": each.base64} for each in message.images
        ],
        "streamingBehavior": "steer",
    }
