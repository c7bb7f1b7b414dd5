"""The tokens and the cost that an agent reports."""

from roost.agents.documents import Document, count_at, text_at, value_at
from roost.model.usage import Cost, Response


def response_in(usage: Document, key: str, at: float, model: str | None) -> Response:
    """It stands for a whole turn."""
    fresh = count_at(usage, "inputTokens") + count_at(usage, "cachedWriteTokens")
    output = count_at(usage, "outputTokens") + count_at(usage, "thoughtTokens")
    return Response(key, at, model, fresh, count_at(usage, "cachedReadTokens"), output)


class Bill:
    """An agent gives the total of a conversation, of which earlier processes have had their share."""

    def __init__(self, *, is_continued: bool) -> None:
        self._earlier: float | None = None if is_continued else 0.0

    def cost_in(self, update: Document) -> Cost | None:
        total = value_at(update, "cost", "amount")
        if text_at(update, "cost", "currency") != "USD" or not isinstance(total, int | float):
            return None
        if not 0 <= total < 2**53:
            return None
        if self._earlier is None:
            self._earlier = total
        return Cost("conversation", None, total - self._earlier) if total > self._earlier else None
