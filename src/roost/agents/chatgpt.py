"""A login to a ChatGPT account, in the form in which Codex stores it. pi and opencode can use one too."""

import base64
import json
from dataclasses import dataclass, field
from datetime import UTC, datetime

from roost.agents.documents import Document, count_at, parse_json, table_at, text_at

_CODEX_CLIENT = "app_EMoamEEZ73f0CkXaXp7hrann"  # public; a login is renewed by the client that made it
_TOKENS = ("access_token", "id_token", "refresh_token")


@dataclass(frozen=True)
class ChatGptLogin:
    document: Document = field(repr=False)

    @staticmethod
    def in_text(text: str) -> "ChatGptLogin | None":
        document = parse_json(text) or {}
        is_whole = all(text_at(document, "tokens", name) for name in _TOKENS)
        return ChatGptLogin(document) if is_whole else None

    @property
    def text(self) -> str:
        return json.dumps(self.document)

    @property
    def ends_at(self) -> int:
        """When its access token, a JWT, expires. 0 if that doesn't say."""
        try:
            claims = self._token("access_token").split(".")[1]
            return count_at(parse_json(base64.urlsafe_b64decode(claims + "==").decode()), "exp")
        except (IndexError, ValueError):
            return 0

    @property
    def lent_tokens(self) -> list[str]:
        return [self._token("access_token"), self._token("id_token")]

    def for_codex(self) -> str:
        tokens = table_at(self.document, "tokens")
        return json.dumps(self.document | ({"tokens": tokens | {"refresh_token": ""}} if tokens else {}))

    def for_others(self) -> Document:
        """As an entry among the logins of pi or opencode."""
        access, account = self._token("access_token"), self._token("account_id")
        expires = self.ends_at * 1000
        return {"type": "oauth", "access": access, "refresh": "", "expires": expires, "accountId": account}

    def renewal(self) -> Document:
        """What its login service is sent. That works once."""
        token = self._token("refresh_token")
        return {"client_id": _CODEX_CLIENT, "grant_type": "refresh_token", "refresh_token": token}

    def renewed_by(self, answer: str, now: float) -> "ChatGptLogin | None":
        new = {name: token for name in _TOKENS if (token := text_at(parse_json(answer), name))}
        tokens, when = table_at(self.document, "tokens") | new, datetime.fromtimestamp(now, UTC).isoformat()
        return ChatGptLogin(self.document | {"tokens": tokens, "last_refresh": when}) if new else None

    def _token(self, name: str) -> str:
        return text_at(self.document, "tokens", name)
