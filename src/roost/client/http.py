"""Just enough HTTP/1.1 for the server.

Importing `http.client` would add half to the time of `roost sessions`, and httpx would triple it.
"""

import json
import socket
from collections.abc import Callable, Iterator, Mapping
from typing import Any, TypeVar

from roost.model.input_limits import require_short_address

T = TypeVar("T")

_UNRESERVED = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_.~"


class NotTaken(ConnectionError):
    """The connection ended before the server had a body to act on, so the request can be repeated."""


class Response:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection
        self._incoming = connection.makefile("rb")
        self.status = 0
        self.headers: dict[str, str] = {}

    def read_head(self) -> None:
        self.status = int(self._line().split()[1])
        while line := self._line().strip():
            name, _, value = line.decode("latin-1").partition(":")
            self.headers[name.lower()] = value.strip()

    def chunks(self) -> Iterator[bytes]:
        """Raises `ConnectionError` if the body is cut off."""
        try:
            if self.headers.get("transfer-encoding") != "chunked":
                yield self._exactly(int(self.headers.get("content-length", 0)))
                return
            while size := int(self._line(), 16):
                yield self._exactly(size + 2)[:-2]
        finally:
            self.close()

    def body(self) -> bytes:
        return b"".join(self.chunks())

    def json(self) -> Any:
        return json.loads(self.body() or "null")

    def set_timeout(self, seconds: float | None) -> None:
        self._connection.settimeout(seconds)

    def hang_up(self) -> None:
        """For another thread than the one that reads, which then finds the body cut off."""
        # Not a TLS socket's own method, after which the reader would get the undeciphered bytes.
        socket.socket.shutdown(self._connection, socket.SHUT_RDWR)

    def close(self) -> None:
        self._incoming.close()
        self._connection.close()

    def _line(self) -> bytes:
        line = _on_the_line(self._incoming.readline)
        if not line.endswith(b"\n"):
            raise ConnectionResetError
        return line

    def _exactly(self, size: int) -> bytes:
        data = _on_the_line(self._incoming.read, size)
        if len(data) < size:
            raise ConnectionResetError
        return data


def _on_the_line(step: Callable[..., T], *arguments: object) -> T:
    """A network has more ways to break than a unix socket. The caller's own time-out is none of them."""
    try:
        return step(*arguments)
    except OSError as error:
        if isinstance(error, TimeoutError) and error.errno is None:
            raise
        raise ConnectionResetError from error


def exchange(
    connection: socket.socket, method: str, target: str, headers: Mapping[str, str], body: object | None
) -> Response:
    """Send one request, and read up to the response's body. The response owns the connection."""
    payload = b"" if body is None else json.dumps(body).encode()
    head = {"Host": "localhost", "Connection": "close", "Content-Length": str(len(payload)), **headers}
    if payload:
        # Held back until the server asks, so one that is just stopping is known not to have acted.
        head |= {"Content-Type": "application/json", "Expect": "100-continue"}
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in head.items()), "", ""]
    response = Response(connection)
    try:
        require_short_address(len(target))  # here, since a far longer one would get no answer of roost's
        try:
            _on_the_line(connection.sendall, "\r\n".join(lines).encode())
            response.read_head()
        except ConnectionError:
            raise NotTaken from None
        while response.status < 200:  # a proxy may ask for the body, and then pass on the server's asking
            if response.status == 100 and payload:
                _on_the_line(connection.sendall, payload)
                payload = b""
            response.read_head()
    except BaseException:
        response.close()
        raise
    return response


def quoted(text: object) -> str:
    data = str(text).encode(errors="replace")
    return "".join(chr(byte) if byte in _UNRESERVED else f"%{byte:02X}" for byte in data)


def with_query(path: str, query: Mapping[str, object]) -> str:
    """None and False are left out."""
    given = (f"{name}={quoted(value)}" for name, value in query.items() if value not in (None, False))
    return f"{path}?{'&'.join(given)}".removesuffix("?")
