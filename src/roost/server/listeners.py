"""The sockets that the server listens on."""

import os
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from roost.home import Home
from roost.model.addresses import listening_address, public_origin
from roost.model.errors import Refusal
from roost.model.settings import LISTEN, MONITOR, PORT, PUBLIC_URL
from roost.model.workspace_settings import PREVIEW_PORTS, PREVIEW_URLS
from roost.workbench.bench import Workbench, log

_USUAL_PORT = 7878


def listen_locally(home: Home) -> socket.socket:
    """The caller holds the server's lock, so a socket that is there is a dead server's."""
    Path(home.server_socket).unlink(missing_ok=True)
    listener = socket.socket(socket.AF_UNIX)
    listener.bind(home.server_socket)
    os.chmod(home.server_socket, 0o600)
    listener.listen(socket.SOMAXCONN)
    return listener


def listen_on_loopback(home: Home, wanted: int) -> socket.socket:
    """Without a `wanted` port, the last one if it is free, so that bookmarks keep working."""
    if wanted:
        try:
            return _listen(("127.0.0.1", wanted))
        except OSError as error:
            raise Refusal(
                f"The server can't listen on port {wanted}: {os.strerror(error.errno or 0)}.",
                hint=f"Free it, or change {PORT.key} in {home.settings}.",
            ) from None
    memory, last = Path(home.path("port")), _USUAL_PORT
    with suppress(OSError, ValueError):
        last = int(memory.read_text())
    try:
        listener = _listen(("127.0.0.1", last))
    except (OSError, OverflowError):
        listener = _listen(("127.0.0.1", 0))
    with suppress(OSError):  # on a full disk, the server is needed all the more
        memory.write_text(f"{listener.getsockname()[1]}\n")
    return listener


def listen_for_devices(bench: Workbench, wanted: str) -> list[socket.socket]:
    """Only when told to. The server starts without it, since that network may be down."""
    if not (address := listening_address(wanted)):
        return []
    try:
        listener = _listen(address)
    except OSError as error:
        bench.doorway.outer_failure = _cannot_listen(wanted, LISTEN.key, error)
        log.warning("%s", bench.doorway.outer_failure.message)
        return []
    bench.doorway.outer_address = address
    return [listener, *_listen_for_previews(bench, *address)]


def listen_for_monitors(wanted: str) -> socket.socket | None:
    """Only when told to. The server starts without it: whoever watches will notice."""
    try:
        return _listen(address) if (address := listening_address(wanted)) else None
    except OSError as error:
        log.warning("%s", _cannot_listen(wanted, MONITOR.key, error).message)
        return None


def _cannot_listen(wanted: str, key: str, error: OSError) -> Refusal:
    return Refusal(
        f"The server can't listen on {wanted}: {os.strerror(error.errno or 0)}.",
        hint=f"Free it, or change {key}. Then run `roost server restart`.",
    )


def _listen_for_previews(bench: Workbench, address: str, port: int) -> list[socket.socket]:
    """Where devices come with no proxy, only another port gives a preview another origin."""
    settings, listeners = bench.settings.usable(), []
    public = urlsplit(public_origin(settings[PUBLIC_URL]) or f"http://direct:{port}")
    if public.scheme == "http" and public.netloc.endswith(f":{port}") and not settings[PREVIEW_URLS]:
        for its in range(port + 1, port + 1 + settings[PREVIEW_PORTS]):
            with suppress(OSError, OverflowError):
                listeners.append(_listen((address, its)))
                bench.doorway.preview_ports.append(its)
    return listeners


def _listen(address: tuple[str, int]) -> socket.socket:
    listener = socket.create_server(address, family=socket.AF_INET6 if ":" in address[0] else socket.AF_INET)
    # Connections inherit it. Without it, each answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
