"""The line to the server. It starts one when there is none, and replaces one that is too old."""

import json
import os
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from roost.client.http import NotTaken, Response, exchange, with_query
from roost.home import Home, build
from roost.model.errors import Outdated, Refusal, Unreachable

API = "/api/v1"
_ATTEMPTS = 5


class NotRunning(Unreachable):
    """No server answers, and none was to be started."""


class Away(Unreachable):
    """A remote server can't be reached, which may pass."""


class Line:
    def __init__(self, home: Home, *, starts_server: bool, patience: float) -> None:
        self.home = home
        self.starts_server = starts_server
        self.patience = patience
        self.remote: str | None = None  # the address of a server on another machine
        self.host = "localhost"
        self.credentials: dict[str, str] = {}
        self.while_starting: Callable[[], AbstractContextManager[object]] = nullcontext
        self.steps_key: str | None = None  # under which the server tells the steps of its next POST

    def json(self, method: str, path: str, body: object | None = None, /, **query: object) -> Any:
        return json.loads(self.body(method, path, body, **query) or "null")

    def body(self, method: str, path: str, body: object | None = None, /, **query: object) -> bytes:
        response = self.request(method, path, body, **query)
        try:
            return response.body()
        except ConnectionError:
            raise self._cut_off() from None

    def request(self, method: str, path: str, body: object | None = None, /, **query: object) -> Response:
        """A response that is a success."""
        target = with_query(API + path, query)
        headers = {"Roost-Build": build()} if self.starts_server else {}
        headers |= self._steps_header(method)
        for _ in range(_ATTEMPTS):
            try:
                response = exchange(self.connect(), method, target, headers, body)
                if response.status < 400:
                    return response
                raise Refusal.from_json(response.json())
            except NotTaken:
                continue
            except Outdated:
                from roost.client.server_process import replace_outdated

                with self.while_starting():
                    replace_outdated(self)
            except ConnectionError:
                break
            except TimeoutError:
                raise self.silent() from None
        raise self._cut_off()

    def again(self, path: str, deadline: float | None = None, /, **query: object) -> Response:
        """A GET for one who follows something, and so waits for a remote server that is away."""
        return self.request("GET", path, **query)

    def launch(self, path: str, request: Mapping[str, object]) -> Any:
        """A POST that starts work from where the user stands."""
        return self.json("POST", path, with_environment(request))

    def require_local(self, what: str, remedy: str) -> None:
        """`what` says why the server must be on this machine."""

    def connect(self) -> socket.socket:
        if not (connection := self.try_to_connect()) and self.starts_server:
            from roost.client.server_process import start

            with self.while_starting():
                start(self)
            connection = self.try_to_connect()
        if not connection:
            raise NotRunning("The server is not running.", hint="Run `roost server start`.")
        return connection

    def try_to_connect(self) -> socket.socket | None:
        connection = socket.socket(socket.AF_UNIX)
        try:
            self.home.check_sockets()
            connection.connect(self.home.server_socket)
        except (FileNotFoundError, ConnectionError):
            connection.close()
            return None
        # Work such as a clone takes as long as it takes. Only a look at the server itself gives up.
        connection.settimeout(None if self.starts_server else self.patience)
        return connection

    def without_starting(self) -> "Line":
        return Line(self.home, starts_server=False, patience=self.patience)

    def silent(self) -> Unreachable:
        return Unreachable(
            f"The server has not answered for {self.patience:g} seconds.",
            hint=f"{self.home.log} names its process; kill that, and the next command starts another.",
        )

    def _steps_header(self, method: str) -> dict[str, str]:
        if not (self.steps_key and method == "POST"):
            return {}
        key, self.steps_key = self.steps_key, None
        return {"Roost-Steps": key}

    def _cut_off(self) -> Unreachable:
        return Unreachable(
            "The server went away before it answered.",
            hint=f"See what was done with `roost sessions`, then try again. Its log is {self.home.log}.",
        )


class Calls:
    """A part of the client."""

    _line: Line

    def _json(self, method: str, path: str, body: object | None = None, /, **query: object) -> Any:
        return self._line.json(method, path, body, **query)


def with_environment(request: Mapping[str, object]) -> dict[str, object]:
    return {"environment": dict(os.environ), **request}


def pauses() -> Iterator[float]:
    """The seconds between tries to connect again."""
    yield from (0.1, 0.25, 0.5, 1)
    while True:
        yield 2
