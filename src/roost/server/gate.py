"""What every request passes first: who is asking, and whether this server is new enough to answer."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from roost.home import build
from roost.model.access import LOCAL_USER_ID
from roost.model.errors import Invalid, Outdated, Refusal
from roost.server import credentials
from roost.server.previews.door import serve_preview
from roost.server.problems import problem_response
from roost.server.revocation import POLICY_VIOLATION, serve_unless, serve_until
from roost.server.web_files import serve_web_app
from roost.workbench.bench import Workbench
from roost.workbench.previews.origins import origin_asked_for
from roost.workbench.steps import reporting_to
from roost.workbench.usage.telemetry import METRICS_PATH

MCP_PATH = "/mcp"

_TOKEN_DOORS = {MCP_PATH: "mcp", METRICS_PATH: "telemetry"}
_FOR_STRANGERS = {
    ("POST", "/api/v1/devices/pair"),
    ("POST", "/api/v1/logins"),
    ("POST", "/api/v1/logins/verdict"),
    ("POST", "/api/v1/invitations/preview"),
    ("POST", "/api/v1/invitations/accept"),
}
_LARGEST_PAIRING = 4096  # bytes
_SUBPROTOCOL = "roost"
# What an API's reply holds may be an agent's file: should a browser ever show it as a page, nothing runs.
_UNLESS_SET = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'; sandbox",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp, bench: Workbench) -> None:
        self._app = app
        self._bench = bench
        self._build = _in_order(build())  # now: after an upgrade, the files are no longer this server's

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not credentials.is_on_socket(scope) and (
            origin := origin_asked_for(self._bench, Headers(scope=scope).get("host", ""), scope["server"][1])
        ):
            await serve_preview(self._bench, origin, scope, receive, send)
            return
        headers = dict(_UNLESS_SET)

        async def send_completed(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in headers.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            elif message["type"] == "websocket.accept" and _SUBPROTOCOL in scope["subprotocols"]:
                message["subprotocol"] = _SUBPROTOCOL
            await send(message)

        try:
            app = self._admit(scope)
            if _in_order(Headers(scope=scope).get("roost-build", "")) > self._build:
                raise Outdated("The server is older than this client.", hint="Run `roost server restart`.")
        except Refusal as refusal:
            app = problem_response(refusal) if scope["type"] == "http" else WebSocketClose(POLICY_VIOLATION)
        if "user" in scope:
            # Taken before the answer is, so a client that follows events from here misses none.
            headers["Roost-Event"] = str(self._bench.read.events.last_number())
        key = Headers(scope=scope).get("roost-steps") if "user" in scope else None
        with reporting_to(self._bench.steps(scope["user"].id, key) if key else None):
            if "device" in scope:
                revoked = self._bench.doorway.revocation(scope["device"].id)
                if scope.get("method", "GET") == "GET":
                    narrowed = self._bench.doorway.narrowing(scope["user"].id)
                    await serve_until(revoked, narrowed, app, scope, receive, send_completed)
                else:
                    await serve_unless(revoked, app, scope, receive, send_completed)
            else:
                await app(scope, receive, send_completed)

    def _admit(self, scope: Scope) -> ASGIApp:
        """Only its user can open the unix socket. Any user and any web page can reach a port."""
        bench, path, method = self._bench, scope["path"], scope.get("method")
        if door := _TOKEN_DOORS.get(path):
            scope["token"] = token = credentials.require_door_token(bench, scope, door)
            scope["user"] = bench.read.users.get(id=token.owner_id)
            return self._app
        if credentials.is_on_socket(scope):
            scope["user"] = bench.read.users.get(id=LOCAL_USER_ID)
            return self._app
        credentials.require_own_site(bench, scope)
        if method in ("GET", "HEAD") and not path.startswith("/api/"):
            return serve_web_app  # and not the router, so that no route is ever public by its path
        if (method, path) in _FOR_STRANGERS:
            _require_short(Headers(scope=scope))
        else:
            scope["device"] = device = credentials.require_device(bench, scope)
            scope["user"] = bench.read.users.get(id=device.owner_id)
        return self._app


def _require_short(headers: Headers) -> None:
    """A stranger's body is not read into memory."""
    if "transfer-encoding" in headers or int(headers.get("content-length", 0)) > _LARGEST_PAIRING:
        raise Invalid("That is too long for a code.", hint="Send a code and a name, with a Content-Length.")


def _in_order(build_name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,18}", build_name)))
