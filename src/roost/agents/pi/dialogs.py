"""The dialogs that the user's extensions open in a chat. pi has none of its own."""

from roost.agents.documents import Document, list_at, text_at
from roost.agents.pi.reports import dialog_reason
from roost.agents.requests import Question, answers_to, asking, decision_in, no_always, text_in
from roost.model.activity import Blocked
from roost.model.errors import Invalid
from roost.model.intents import Answer
from roost.model.text import listed

NEED_NO_REPLY = ("setStatus", "setWidget", "setTitle", "set_editor_text")


def waiting_for(request: Document) -> Blocked | None:
    """None if it is no dialog that roost knows."""
    match text_at(request, "method"):
        case "confirm":
            return Blocked("permission", _question(request).text)
        case "select" | "input" | "editor":
            return asking([_question(request)])
    return None


def reply_to(request: Document, answer: Answer) -> Document:
    match text_at(request, "method"):
        case "confirm":
            if decision_in(answer) == "always":
                raise no_always()
            return _reply(request, confirmed=answer.decision == "allow")
        case "select":
            question = _question(request)
            [choice] = answers_to([question], answer)
            if choice not in question.choices:
                raise Invalid(
                    "That is none of the choices.", hint=f"Choose one of {listed(question.choices)}."
                )
            return _reply(request, value=choice)
    return _reply(request, value=text_in(answer))


def dismissal(request: Document) -> Document:
    return _reply(request, cancelled=True)


def _question(request: Document) -> Question:
    text = dialog_reason(text_at(request, "title"), text_at(request, "message"))
    return Question(text, tuple(map(text_at, list_at(request, "options"))))


def _reply(request: Document, **content: object) -> Document:
    return {"type": "extension_ui_response", "id": text_at(request, "id"), **content}
