"""Why a turn of Codex's failed."""

import re

from roost.agents.documents import parse_json, text_at
from roost.agents.requests import headline
from roost.model.activity import Blocked, WaitingKind

# Its hook has only the words, and its rollout has a code beside them.
_SIGNS: dict[WaitingKind, re.Pattern[str]] = {
    "limit": re.compile(r"usage.limit|Quota exceeded|out of credits|status:? 429"),
    "capacity": re.compile(r"server_overloaded|model is at capacity"),
    "sign_in": re.compile(r"unauthorized|status:? 401|sign in again|Missing environment variable"),
}


def failure(error: str, code: str = "", resets_at: float | None = None) -> Blocked:
    message = text_at(parse_json(error), "error", "message") or error
    kinds = (kind for kind, sign in _SIGNS.items() if sign.search(f"{code} {message}"))
    return Blocked(next(kinds, "error"), headline(message), resets_at)
