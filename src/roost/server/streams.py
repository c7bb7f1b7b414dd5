"""Responses that go on for as long as something happens."""

import asyncio
from collections.abc import AsyncIterator

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from roost.workbench.bench import Workbench


class Stream(StreamingResponse):
    """Ends when the server begins to close, which it would otherwise hold up. Clients then reconnect."""

    def __init__(self, bench: Workbench, content: AsyncIterator[str], media_type: str) -> None:
        super().__init__(content, media_type=media_type, headers={"Cache-Control": "no-store"})
        self._closing = bench.closing

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        sending = asyncio.create_task(super().__call__(scope, receive, send))
        closing = asyncio.create_task(self._closing.wait())
        try:
            await asyncio.wait([sending, closing], return_when=asyncio.FIRST_COMPLETED)
            if sending.done():
                await sending
        finally:
            sending.cancel()
            closing.cancel()
