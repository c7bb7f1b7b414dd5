"""Getting a remote server's token for a home, and giving it up."""

from __future__ import annotations

import socket
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from roost.client.http import quoted
from roost.client.line import Away, pauses
from roost.client.logins import Login, save_login
from roost.client.remote_line import RemoteLine
from roost.home import Home
from roost.model.errors import Refusal, Unauthorized

if TYPE_CHECKING:
    from roost.wire.logins import BegunLogin, LoginVerdict


def log_in(home: Home, server: Login, name: str | None, show: Callable[[str, str], None]) -> Login:
    """`show` is given the code, and the address of the page that approves it."""
    request = {"name": name or f"roost on {socket.gethostname()}"}
    begun: BegunLogin = RemoteLine(home, server).json("POST", "/logins", request)
    show(begun["code"], f"{server.url}/login/{quoted(begun['code'])}")
    login = replace(server, token=begun["token"])
    verdict = _await_verdict(RemoteLine(home, login))
    if verdict["state"] == "denied":
        raise Refusal("The login was denied.", hint="If that was a slip, run the command again.")
    if not verdict["device"]:
        raise Refusal(
            "Nobody has approved the code, and it no longer works.",
            hint="Run the command again, and open its page in a browser that is signed in to the server.",
        )
    login = replace(login, device=verdict["device"], user=verdict["user"] or "")
    save_login(home, login)
    return login


def _await_verdict(line: RemoteLine) -> LoginVerdict:
    """A proxy may end a long wait, and the server may be away for a while."""
    waits, time_left = pauses(), line.patience_to_reconnect()
    while True:
        try:
            verdict: LoginVerdict = line.json("POST", "/logins/verdict")
            if verdict["state"] != "waiting":
                return verdict
        except Away:
            if time_left <= 0:
                raise
        time.sleep(pause := next(waits))
        time_left -= pause


def revoke(home: Home, login: Login) -> Refusal | None:
    """Returns why its token may still work."""
    try:
        RemoteLine(home, login, starts_server=False, patience=10).json(
            "DELETE", f"/devices/{quoted(login.device)}"
        )
    except Refusal as refusal:
        return None if isinstance(refusal, Unauthorized) else refusal
    return None
