"""Calls to Slack, at the pace that it allows. Nothing here waits: a call that is too soon says how long."""

import http.client
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.error import URLError

from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web import SlackResponse

from roost.model.errors import Denied, Refusal, Unreachable
from roost.model.setting_types import Settings
from roost.model.slack import in_order
from roost.model.slack_settings import EDIT_PAUSE, POST_PAUSE, SLACK_TIMEOUT
from roost.slack.account import Account
from roost.slack.blocks import Message
from roost.slack.manifest import NEEDED_SCOPES

_PASSING = ("internal_error", "fatal_error", "service_unavailable", "request_timeout")
_OF_THE_TOKEN = (
    *("invalid_auth", "not_authed", "token_revoked", "token_expired"),
    *("account_inactive", "not_allowed_token_type"),
)
_LONGEST_PAGE = 999  # messages
_UNLESS_TOLD = 30  # seconds to wait after a rate limit
# Slack would otherwise make mentions of names, and fetch whatever address an agent has written.
_AS_IT_IS = {"parse": "none", "link_names": False}
_NO_PREVIEWS = {"unfurl_links": False, "unfurl_media": False}


class NotYet(Exception):
    """Slack has not taken the call, and may after so many seconds."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds


class Rejected(Exception):
    """Slack has refused the call, and would again."""


class WebApi:
    def __init__(self, account: Account, settings: Settings) -> None:
        self.account = account
        # The library would repeat a call whose connection broke, and so might post a message twice.
        self.client = WebClient(
            account.bot_token, account.api_url, max(round(settings[SLACK_TIMEOUT]), 1), retry_handlers=[]
        )
        self._settings = settings
        self._not_before: dict[str, float] = {}  # by method, or by channel for new messages
        self._lock = threading.Lock()
        self._names: dict[str, str] = {}

    def checked_account(self) -> Account:
        """With whose tokens they are, once Slack has taken both."""
        try:
            who = self._call("auth.test", {})
            granted = _header(who, "x-oauth-scopes").replace(" ", "").split(",")
            if any(granted) and (missing := [each for each in NEEDED_SCOPES if each not in granted]):
                raise Rejected(f"the bot token lacks {', '.join(missing)}")
            self.socket_address()
        except Rejected as error:
            raise Denied(
                f"The Slack app is not as roost needs it: {error}.",
                hint="Give it the manifest of `roost slack manifest`, and install it again.",
            ) from None
        except NotYet as wait:
            raise Unreachable("Slack is busy.", hint=f"Try again in {wait.seconds:.0f} seconds.") from None
        return replace(
            self.account,
            team=who["team_id"],
            team_name=who["team"],
            bot_user=who["user_id"],
            bot_name=who["user"],
        )

    def socket_address(self) -> str:
        return str(self._call("apps.connections.open", {"token": self.account.app_token})["url"])

    def post(self, channel: str, thread_ts: str, message: Message) -> str:
        """Returns its ts."""
        body = {"channel": channel, "thread_ts": thread_ts, **message.payload(), **_AS_IT_IS, **_NO_PREVIEWS}
        return str(self._call("chat.postMessage", body, channel, self._settings[POST_PAUSE])["ts"])

    def edit(self, channel: str, ts: str, message: Message) -> None:
        body = {"channel": channel, "ts": ts, **message.payload(), **_AS_IT_IS}
        self._call("chat.update", body, "edits", self._settings[EDIT_PAUSE])

    def whisper(self, channel: str, thread_ts: str | None, user: str, message: Message) -> None:
        """Only that user sees it."""
        body = {"channel": channel, "user": user, "thread_ts": thread_ts, **message.payload(), **_AS_IT_IS}
        self._call("chat.postEphemeral", body)

    def thread(self, channel: str, ts: str, since: float = 0) -> list[dict[str, Any]]:
        """Its messages, oldest first. The one that began it comes whatever `since` is."""
        return self._messages("conversations.replies", since, channel=channel, ts=ts)

    def channel(self, channel: str, since: float) -> list[dict[str, Any]]:
        """Its messages, oldest first, without the replies in their threads."""
        return self._messages("conversations.history", since, channel=channel)

    def name_of(self, user: str) -> str:
        """Their id, if Slack won't say."""
        if user not in self._names:
            try:
                found = self._call("users.info", {"user": user})["user"]
            except (Rejected, NotYet, Refusal):
                return user
            self._names[user] = found.get("real_name") or found.get("name") or user
        return self._names[user]

    def _messages(self, method: str, since: float, **where: str) -> list[dict[str, Any]]:
        found: dict[str, dict[str, Any]] = {}
        query = {**where, "limit": _LONGEST_PAGE, "oldest": f"{since:.6f}" if since else None}
        while True:
            page = self._call(method, query)
            found |= {each["ts"]: each for each in page["messages"]}
            query["cursor"] = (page["response_metadata"] or {}).get("next_cursor")
            if not query["cursor"]:
                return [found[ts] for ts in sorted(found, key=in_order)]

    def _call(self, method: str, given: Mapping[str, Any], lane: str = "", pause: float = 0) -> SlackResponse:
        """Calls in one `lane` are `pause` seconds apart."""
        with self._lock:
            now = time.monotonic()
            if (wait := max(self._not_before.get(key, now) for key in (method, lane)) - now) > 0:
                raise NotYet(wait)
            self._not_before[lane] = now + pause
        fields = {name: value for name, value in given.items() if value is not None}
        try:
            if "blocks" in fields:
                return self.client.api_call(method, json=fields)
            return self.client.api_call(method, params=fields)
        except SlackApiError as error:
            raise self._failure(method, error.response) from None
        except (OSError, http.client.HTTPException, SlackClientError) as error:
            cause = error.reason if isinstance(error, URLError) else error
            why = getattr(cause, "strerror", None) or cause
            raise Unreachable(f"Slack can't be reached: {why}.", hint="Check the network.") from None

    def _failure(self, method: str, response: SlackResponse) -> Exception:
        code = str(response.get("error"))[:100]
        if response.status_code == 429 or code in ("ratelimited", "rate_limited"):
            told = _header(response, "retry-after")
            seconds = int(told) if told.isdecimal() else _UNLESS_TOLD
            with self._lock:
                self._not_before[method] = time.monotonic() + seconds
            return NotYet(seconds)
        if code in _OF_THE_TOKEN:
            kind = "app-level" if method == "apps.connections.open" else "bot"
            return Denied(f"Slack refuses the {kind} token ({code}).", hint="Run `roost slack setup` again.")
        if response.status_code != 200 or code in _PASSING:
            return Unreachable(f"Slack failed at {method} ({response.status_code}).", hint="Try again later.")
        return Rejected(f"{method} gave {code}")


def _header(response: SlackResponse, name: str) -> str:
    return next((str(value) for key, value in response.headers.items() if key.lower() == name), "")
