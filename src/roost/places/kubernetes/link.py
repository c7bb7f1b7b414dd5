"""The one connection to a pod. It is made when it is needed, and again after it has broken."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, suppress

from roost.holder.multiplex import Declined, Multiplexer
from roost.model.errors import Refusal, Unreachable
from roost.model.kubernetes_settings import CLUSTER_TIMEOUT, POD_SILENCE
from roost.model.setting_types import Settings
from roost.places.kubernetes.cluster import Exec
from roost.places.kubernetes.shipment import Shipment
from roost.places.kubernetes.status import sentence
from roost.places.place import Stream

Executor = Callable[[Sequence[str]], AbstractAsyncContextManager[Exec]]

_CLOSED = "The workspace's pod has been closed."
_BROKE = "The connection to the workspace's pod broke"


class Link:
    def __init__(
        self, execute: Executor, code: Shipment, python: str, folder: str, settings: Callable[[], Settings]
    ) -> None:
        """`python` and `folder`, where the code is kept, are the pod's."""
        self._execute, self._code, self._settings = execute, code, settings
        self._python, self._folder = python, folder
        self._multiplexer: Multiplexer | None = None
        self._connection: asyncio.Task[str] | None = None  # its result is why it ended
        self._has_answered = asyncio.Event()
        self._is_closed = False

    @property
    def is_up(self) -> bool:
        return self._has_answered.is_set() and not (self._connection and self._connection.done())

    async def reach(self) -> Multiplexer:
        """Those who ask at the same time share one attempt."""
        if self._is_closed:
            raise _unreachable(_CLOSED)
        if not self._connection or self._connection.done():
            self._has_answered.clear()
            self._connection = asyncio.create_task(self._connect())
        if not self.is_up:
            connection, coming_up = self._connection, asyncio.create_task(self._has_answered.wait())
            try:
                await asyncio.wait([connection, coming_up], return_when=asyncio.FIRST_COMPLETED)
            finally:
                coming_up.cancel()
            if connection.done():
                raise _unreachable(_CLOSED if connection.cancelled() else connection.result())
        assert self._multiplexer
        return self._multiplexer

    async def call(self, *request: object) -> Stream:
        """Raises `Declined` or `Unreachable`."""
        try:
            with suppress(ConnectionError):  # it broke just then
                return await self._call(request)
            return await self._call(request)
        except ConnectionError:
            raise _unreachable("The connection to the workspace's pod keeps breaking.") from None
        except TimeoutError:
            raise _unreachable("The workspace's pod does not answer.") from None
        except Declined as declined:
            raise Declined(sentence("In the pod", declined)) from None

    async def close(self) -> None:
        self._is_closed = True
        if self._connection:
            self._connection.cancel()
            await asyncio.wait([self._connection])

    async def _call(self, request: Sequence[object]) -> Stream:
        multiplexer, connection = await self.reach(), self._connection
        assert connection
        try:
            async with asyncio.timeout(self._settings()[CLUSTER_TIMEOUT]):
                socket = await multiplexer.call(request)
        except ConnectionError:
            await asyncio.wait([connection])  # or a repeat would get the same one
            raise
        return await asyncio.open_unix_connection(sock=socket)

    async def _connect(self) -> str:
        patience = self._settings()[POD_SILENCE]
        try:
            async with self._execute(
                self._code.gateway_command(self._python, self._folder, patience)
            ) as line:
                async with asyncio.timeout(patience):
                    await line.send(self._code.packed)
                self._multiplexer = Multiplexer(line.send, on_word=self._has_answered.set)
                why = await self._multiplexer.run(line.receive, patience)
                return sentence(_BROKE, f"{why}. {line.last_words}")
        except Refusal as refusal:
            return refusal.message
        except OSError as error:
            return sentence(_BROKE, str(error))


def _unreachable(why: str) -> Unreachable:
    return Unreachable(why, hint="Try again. `roost doctor` checks the cluster.")
