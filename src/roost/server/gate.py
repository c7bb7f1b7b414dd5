"""What every request passes first: who is asking, and whether this server is new enough to answer."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from roost.home import build
from roost.model.errors import Outdated, Refusal, Unauthorized
from roost.model.exchanges import Token
from roost.model.records import User
from roost.server.problems import problem_response
from roost.workbench.access import LOCAL_USER_ID
from roost.workbench.bench import Workbench
from roost.workbench.tokens import digest_of
from roost.workbench.usage.telemetry import METRICS_PATH

MCP_PATH = "/mcp"

_TOKEN_DOORS = {MCP_PATH: "mcp", METRICS_PATH: "telemetry"}
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")


class Gate:
    def __init__(self, app: ASGIApp, bench: Workbench) -> None:
        self._app = app
        self._bench = bench
        self._build = _in_order(build())  # now: after an upgrade, the files are no longer this server's
        self._local_user = bench.read.users.get(id=LOCAL_USER_ID)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope["user"] = self._caller(scope)
            if _in_order(Headers(scope=scope).get("roost-build", "")) > self._build:
                raise Outdated("The server is older than this client.", hint="Run `roost server restart`.")
        except Refusal as refusal:
            answer = problem_response(refusal) if scope["type"] == "http" else WebSocketClose(1008)
            await answer(scope, receive, send)
            return
        # Taken before the answer is, so a client that follows events from here misses none.
        last_event = str(self._bench.read.events.last_number())

        async def send_with_event_number(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Roost-Event"] = last_event
            await send(message)

        await self._app(scope, receive, send_with_event_number)

    def _caller(self, scope: Scope) -> User:
        """Only its user can open the unix socket. Any user and any web page can reach the port."""
        if door := _TOKEN_DOORS.get(scope["path"]):
            scope["token"] = token = self._token(Headers(scope=scope), door)
            return self._bench.read.users.get(id=token.owner_id)
        match scope.get("server"):
            case (str(), None):
                return self._local_user
        raise Unauthorized(
            "This port answers nobody without a credential.",
            hint="Use the `roost` command or the Python client, which reach the server by its socket.",
        )

    def _token(self, headers: Headers, door: str) -> Token:
        host = headers.get("host", "")
        is_from_here = (
            _LOOPBACK.fullmatch(host) and headers.get("origin", f"http://{host}") == f"http://{host}"
        )
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        token = self._bench.read.tokens.find(digest=digest_of(secret.strip()), door=door)
        if not (is_from_here and token and scheme.lower() == "bearer"):
            raise Unauthorized(
                "This takes a bearer token, on 127.0.0.1, and not from a web page.",
                hint="`roost mcp --http` makes a token.",
            )
        return token


def _in_order(build_name: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,18}", build_name)))
