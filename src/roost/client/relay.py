"""A terminal through the server, for a holder that this client can't reach itself."""

import socket
import threading
from contextlib import suppress

from websockets.exceptions import ConnectionClosed, InvalidHandshake, InvalidStatus
from websockets.sync.client import ClientConnection, connect

from roost.client.line import API, Line
from roost.holder import protocol
from roost.model.errors import Refusal, Unreachable


def open_socket(line: Line, path: str, what: str) -> ClientConnection:
    try:
        return connect(
            f"ws://{line.host}{API}{path}",
            sock=line.connect(),  # with TLS, if the line has that
            unix=not line.remote,
            additional_headers=line.credentials,
            compression=None,
            max_size=None,  # a snapshot comes whole
            ping_interval=None,  # a client that is suspended, or reads slowly, is not gone
        )
    except (InvalidHandshake, ConnectionClosed, OSError) as error:
        if line.remote and isinstance(error, InvalidStatus) and error.response.status_code < 500:
            line.json("GET", "/server")  # a refused WebSocket gives no reason, and a request does
            raise Refusal(
                f"{line.remote} did not open the {what}: {error}.",
                hint="Its proxy must pass WebSockets on.",
            ) from None
        raise Unreachable(f"The server did not open the {what}: {error}.", hint="Try again.") from None


def relayed(line: Line, process_id: str) -> socket.socket:
    """A socket that speaks a holder's frames, as a direct one does. A failure to connect is one of them."""
    ours, theirs = socket.socketpair()
    threading.Thread(target=_relay, args=(theirs, line, process_id), daemon=True).start()
    return ours


def _relay(local: socket.socket, line: Line, process_id: str) -> None:
    with local, suppress(OSError):
        try:
            server = open_socket(line, f"/processes/{process_id}/terminal", "terminal")
        except Refusal as refusal:
            local.sendall(protocol.refused(refusal))
            return
        with server:
            threading.Thread(target=_to_server, args=(local, server), daemon=True).start()
            with suppress(ConnectionClosed):
                for message in server:
                    local.sendall(message if isinstance(message, bytes) else message.encode())
            local.shutdown(socket.SHUT_RDWR)


def _to_server(local: socket.socket, server: ClientConnection) -> None:
    with suppress(OSError, ConnectionClosed):
        while chunk := local.recv(2**16):
            server.send(chunk)
        server.close()
