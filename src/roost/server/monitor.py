"""The port of `server.monitor`: probes and metrics, with no credential, and nothing else.

It is open before recovery, which may take long, so that a supervisor can tell a slow start from a hang.
"""

from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from roost.model.metrics import CONTENT_TYPE, Metric, exposition
from roost.workbench.bench import Workbench
from roost.workbench.vitals import vitals


class Monitor:
    def __init__(self, bench: Workbench) -> None:
        self.has_started = False
        self._bench = bench
        self._responses = {f"{hundreds}xx": 0 for hundreds in (2, 3, 4, 5)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(scope["path"]) if scope["type"] == "http" else WebSocketClose()
        await answer(scope, receive, send)

    def counting(self, app: ASGIApp) -> ASGIApp:
        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            async def count_and_send(message: Message) -> None:
                if message["type"] == "http.response.start":
                    status = f"{message['status'] // 100}xx"
                    self._responses[status] = self._responses.get(status, 0) + 1
                await send(message)

            await app(scope, receive, count_and_send)

        return counted

    def _answer(self, path: str) -> Response:
        match path:
            case "/healthz":
                return PlainTextResponse("ok\n")
            case "/readyz":
                obstacle = self._obstacle()
                return PlainTextResponse(f"{obstacle or 'ok'}\n", 503 if obstacle else 200)
            case "/metrics":
                responses = Metric(
                    "roost_responses_total", "HTTP responses.", self._responses, "status", "counter"
                )
                return Response(exposition([*vitals(self._bench), responses]), media_type=CONTENT_TYPE)
        return PlainTextResponse("There are /healthz, /readyz and /metrics.\n", 404)

    def _obstacle(self) -> str | None:
        """A full disk or a silent cluster is none: people need the server to see what is wrong."""
        if self._bench.closing.is_set():
            return "stopping"
        if not self.has_started:
            return "starting"
        return "server.listen is not open" if self._bench.doorway.outer_failure else None
