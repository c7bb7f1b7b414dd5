"""The settings for the logins that the server holds."""

from roost.model.setting_types import Setting, Value

CODEX_TOKEN_URL = Setting(
    "accounts.codex_token_url", "https://auth.openai.com/oauth/token", "Where a Codex login is renewed."
)
RENEW_MINUTES = Setting(
    "accounts.renew_minutes", 15.0, "How long before its access token ends a Codex login is renewed."
)
RENEWAL_TIMEOUT = Setting("timeouts.renewal_seconds", 30.0, "Time to renew a Codex login.", least=0.01)

ACCOUNTS: tuple[Setting[Value], ...] = (CODEX_TOKEN_URL, RENEW_MINUTES, RENEWAL_TIMEOUT)
