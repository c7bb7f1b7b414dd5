"""Which WebSockets are dropped when they stop answering pings."""

import asyncio
import socket

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.http11 import Request


class DroppingOnlySilentBrowsers(WebSocketsSansIOProtocol):
    """A browser always answers. A command that is suspended, or reads slowly, doesn't, and has not gone."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if transport.get_extra_info("socket").family == socket.AF_UNIX:  # it tells when its client has gone
            self.ping_interval = None
        super().connection_made(transport)

    def handle_connect(self, event: Request) -> None:
        # No page can send that header. The pings go on, so TCP finds out about a machine that has gone.
        if any(each.startswith("Bearer ") for each in event.headers.get_all("Authorization")):
            self.ping_timeout = None
        super().handle_connect(event)
