"""What roost's extension reports from inside pi, in a terminal and in a chat alike."""

from roost.agents.documents import Document, count_at, text_at
from roost.agents.pi.failures import failure
from roost.agents.requests import headline
from roost.model.activity import Blocked, ConversationChanged, ModelReported, TurnEnded

STATUS_KEY = "roost"  # in a chat, a report is the text of this entry of pi's status line


def conversation_in(report: Document) -> ConversationChanged | None:
    return ConversationChanged(text_at(report, "conversation") or None) if "conversation" in report else None


def model_in(report: Document) -> ModelReported | None:
    model = text_at(report, "model")
    return ModelReported(model, text_at(report, "effort") or None) if model else None


def outcome_in(settled: Document) -> TurnEnded | Blocked:
    if error := text_at(settled, "error"):
        return failure(error, count_at(settled, "resets_at") or None)
    return TurnEnded(text_at(settled, "text"), interrupted=settled.get("interrupted") is True)


def gist_of(report: Document) -> str:
    event, detail = text_at(report, "event"), text_at(report, "error") or text_at(report, "text")
    return headline(f"{event}: {detail.strip()}" if detail else event)


def dialog_reason(*texts: str) -> str:
    """All on one line, since the command that a dialog is about often stands below its heading."""
    return headline(" ".join(" ".join(texts).split())) or "An extension's dialog"
