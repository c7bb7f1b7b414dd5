"""The connection to Slack, the stream from the server, and a worker for each thread that either stirs."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from slack_sdk.errors import SlackClientError
from slack_sdk.socket_mode.builtin import SocketModeClient
from slack_sdk.socket_mode.request import SocketModeRequest
from slack_sdk.socket_mode.response import SocketModeResponse

from roost.client import Client, Refusal
from roost.home import Home
from roost.model.errors import Denied, NotFound, Unreachable
from roost.model.setting_types import Settings
from roost.model.slack_settings import SLACK_PING, SLACK_RETRY
from roost.slack import messages
from roost.slack.account import Account
from roost.slack.incoming import mention_in, plain_text
from roost.slack.tending import Tender, log
from roost.slack.web_api import NotYet, Rejected, WebApi

if TYPE_CHECKING:
    from roost.wire.slack import SlackMention

_MOST_DOUBLINGS = 5
_A_YEAR = 365 * 86_400
_NEW_THREADS = "new"  # in a thread id's place, for the worker that looks for those


class Bridge:
    def __init__(self, home: Home, account: Account, environment: Mapping[str, str] | None) -> None:
        """`environment` is for the agents that it starts; with None they get the login shell's."""
        folder = home.folder if home.chosen else None
        self._roost = Client(folder, local=True)
        # Only work to do starts the server. Otherwise `roost server stop` would last but a moment.
        self._listening = Client(folder, starts_server=False, patience=_A_YEAR, local=True)
        self._settings = Settings({each["key"]: each["value"] for each in self._roost.settings()})
        self._account = account
        self._slack = WebApi(account, self._settings)
        self._tender = Tender(self._roost, self._slack, self._settings, environment)
        self._lock = threading.Lock()
        self._stirred: dict[str, threading.Event] = {}  # by the id of each thread that has a worker
        self._connections = 0
        self._caught_up: dict[str, int] = {}  # by the id of a thread or a channel, as of which connection
        self._greeted = threading.Event()
        self._doorman = ThreadPoolExecutor(1)

    def run(self, tell: Callable[[bool], None]) -> None:
        """Without end. `tell` hears whether it is connected: after the first try, and at each change."""
        ping = self._settings[SLACK_PING]
        socket = SocketModeClient(
            self._account.app_token,
            logging.getLogger("slack_sdk"),
            self._slack.client,
            ping_interval=ping,
            concurrency=1,  # in the order of their arrival
        )
        socket.message_listeners.append(self._on_message)
        socket.socket_mode_request_listeners.append(self._on_envelope)
        self._connect(socket, tell)
        threading.Thread(target=self._follow_server, daemon=True).start()
        was_connected = None
        while True:  # the library connects again by itself, and has no word for when it fails to
            if (is_connected := socket.is_connected()) != was_connected:
                log.info("Connected to Slack" if is_connected else "Not connected to Slack")
                tell(was_connected := is_connected)
            self._greeted.wait(ping)
            self._greeted.clear()

    def _connect(self, socket: SocketModeClient, tell: Callable[[bool], None]) -> None:
        """At a login, the network may not be up yet."""
        failures = 0
        while True:
            try:
                socket.wss_uri = self._slack.socket_address()
                socket.connect()
                return
            except Rejected as error:
                raise Denied(f"Slack refuses: {error}.", hint="Run `roost slack setup` again.") from None
            except (Unreachable, NotYet) as error:
                tell(False)
                time.sleep(self._pause_after(error, failures))
                failures += 1

    def _on_message(self, socket: object, message: dict[str, Any], raw: str | None) -> None:
        if message.get("type") == "hello":
            self._connections += 1
            self._greeted.set()
            with suppress(Refusal):  # a server that comes back names them itself
                self._stir(_NEW_THREADS, *self._listening.slack_threads(self._account.team))

    def _on_envelope(self, socket: Any, envelope: SocketModeRequest) -> None:
        """Slack delivers again what is not acknowledged, so that waits until the server has it."""
        try:
            if mention := mention_in(self._account, envelope.type, envelope.payload):
                self._pass_on(mention)
        except Refusal as refusal:
            log.warning("An event is left for Slack to deliver again: %s", refusal)
            return
        with suppress(SlackClientError, OSError):  # the connection has gone, and a repeat does no harm
            socket.send_socket_mode_response(SocketModeResponse(envelope.envelope_id))

    def _pass_on(self, mention: SlackMention) -> None:
        if not mention.get("button"):
            mention["text"] = plain_text(mention["text"], self._slack.name_of)
        heard = self._roost.hear_slack_mention(mention)
        if heard["outcome"] in ("unlinked", "not_theirs"):
            self._doorman.submit(self._turn_away, mention, is_linked=heard["outcome"] != "unlinked")
        else:
            self._stir(heard["thread"])

    def _turn_away(self, mention: SlackMention, *, is_linked: bool) -> None:
        user, account = mention["user"], self._account
        # Slack would hide it in a thread that has no reply yet.
        thread_ts = None if mention["thread_ts"] == mention["ts"] else mention["thread_ts"]
        try:
            if is_linked:
                message = messages.not_theirs()
            else:
                url = self._roost.invite_slack_member(
                    team=account.team, user=user, name=self._slack.name_of(user), team_name=account.team_name
                )
                message = messages.invitation(url)
            while True:
                try:
                    return self._slack.whisper(mention["channel"], thread_ts, user, message)
                except NotYet as later:
                    time.sleep(later.seconds)
        except Exception as error:
            _report(error, f"Telling {user} that they are refused")

    def _follow_server(self) -> None:
        while True:
            with suppress(Refusal, OSError):
                for changed in self._listening.follow_slack_threads(self._account.team):
                    self._stir(_NEW_THREADS, *changed)
            time.sleep(self._settings[SLACK_RETRY])

    def _stir(self, *thread_ids: str) -> None:
        with self._lock:
            for key in thread_ids:
                if key not in self._stirred:
                    self._stirred[key] = threading.Event()
                    threading.Thread(target=self._work_on, args=(key,), daemon=True).start()
                self._stirred[key].set()

    def _work_on(self, thread_id: str) -> None:
        """Until the thread is up to date. Whatever changes during a wait goes into one edit."""
        stirred, failures = self._stirred[thread_id], 0
        while True:
            stirred.clear()
            try:
                wait, failures = self._step(thread_id), 0
            except NotFound:  # its member has been unlinked
                wait = None
            except Exception as error:
                wait, failures = self._pause_after(error, failures), failures + 1
            with self._lock:
                if wait is None and not stirred.is_set():
                    del self._stirred[thread_id]
                    return
            stirred.wait(wait)

    def _step(self, thread_id: str) -> float | None:
        """What was missed is looked for once in each connection."""
        connection = self._connections
        is_behind = self._caught_up.get(thread_id, 0) != connection
        if is_behind and thread_id == _NEW_THREADS:
            self._find_new_threads(connection)
        elif is_behind:
            self._tender.catch_up(thread_id)
        self._caught_up[thread_id] = connection
        return None if thread_id == _NEW_THREADS else self._tender.tend(thread_id)

    def _find_new_threads(self, connection: int) -> None:
        for channel in self._listening.slack_channels(self._account.team):
            if self._caught_up.get(channel["id"]) != connection:  # a rate limit may have cut in
                self._stir(*self._tender.find_new_threads(channel))
                self._caught_up[channel["id"]] = connection

    def _pause_after(self, error: Exception, failures: int) -> float:
        if isinstance(error, NotYet):
            return error.seconds
        if failures <= _MOST_DOUBLINGS:  # or a night without a network would fill the log
            _report(error, "To be tried again")
        return self._settings[SLACK_RETRY] * (1 << min(failures, _MOST_DOUBLINGS))


def _report(error: Exception, what: str) -> None:
    log.warning("%s: %s", what, error, exc_info=not isinstance(error, Refusal | Rejected))
