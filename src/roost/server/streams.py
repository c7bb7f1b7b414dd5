"""Responses that go on for as long as something happens."""

import asyncio
import json
from collections.abc import AsyncIterator, Coroutine
from contextlib import suppress
from typing import Any

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from roost.model.errors import Refusal
from roost.workbench.bench import Workbench, log


class Stream(StreamingResponse):
    """Ends when the server begins to close, which it would otherwise hold up. Clients then reconnect."""

    def __init__(self, bench: Workbench, content: AsyncIterator[str], media_type: str) -> None:
        super().__init__(content, media_type=media_type, headers={"Cache-Control": "no-store"})
        self._closing = bench.closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await until_first(super().__call__(scope, receive, send), self._closing.wait())
        except* Refusal as refusals:
            # It is too late for a status. The response is left unfinished, and the client asks why.
            log.warning("Cut off %s: %s", scope["path"], refusals.exceptions[0])


async def stream_to_socket(client: WebSocket, messages: AsyncIterator[object]) -> None:
    """Each as JSON. For browsers, which allow six HTTP connections to a server for all their tabs."""

    async def send_all() -> None:
        # A RuntimeError is Starlette's word for a socket that has closed meanwhile.
        with suppress(Refusal, WebSocketDisconnect, RuntimeError):
            async for message in messages:
                await client.send_text(json.dumps(message))  # as ASCII, which a stray byte can't fail

    async def hear_goodbye() -> None:
        while (await client.receive())["type"] != "websocket.disconnect":
            pass

    await client.accept()
    await until_first(send_all(), hear_goodbye())


async def until_first(*works: Coroutine[Any, Any, object]) -> None:
    """Runs them together until one ends, as that one ends, and cancels the rest."""
    tasks = [asyncio.create_task(work) for work in works]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
    for task in done:
        task.result()
