"""The dashboard's link to the server. The client blocks, so each call and each feed has a thread."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from roost.client import Client
from roost.client.feeds import Feed
from roost.model.setting_types import Settings

T = TypeVar("T")


async def in_thread(work: Callable[[], T]) -> T:
    """Not `asyncio.to_thread`, whose threads would keep the dashboard from quitting during a long launch."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)


class Link:
    def __init__(self, home: str | None, settings: Settings) -> None:
        self.settings = settings
        # What the user asks for starts a server, as any command does. Looking on doesn't, or
        # `roost server stop` would never hold.
        self.client = Client(home)
        self.onlooker = Client(home, starts_server=False)
        self._feeds: set[Feed[Any]] = set()

    async def batches(self, open_feed: Callable[[], Feed[T]]) -> AsyncGenerator[list[T], None]:
        """An empty one once the feed is open, and then all that has come since the last."""
        loop, arrived = asyncio.get_running_loop(), asyncio.Event()
        feed = await in_thread(open_feed)
        waiting: list[T] = []
        is_over = False

        def take(*messages: T) -> None:
            nonlocal is_over
            is_over = not messages
            waiting.extend(messages)
            arrived.set()

        def read() -> None:
            with suppress(RuntimeError):  # the loop has closed
                for message in feed:
                    loop.call_soon_threadsafe(take, message)
                loop.call_soon_threadsafe(take)

        self._feeds.add(feed)
        threading.Thread(target=read, daemon=True).start()
        try:
            yield []
            while waiting or not is_over:
                await arrived.wait()
                arrived.clear()
                batch, waiting = waiting, []
                if batch:
                    yield batch
        finally:
            self._feeds.discard(feed)
            feed.end()

    def hang_up(self) -> None:
        for feed in self._feeds:
            feed.end()
