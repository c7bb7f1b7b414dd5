"""Which cluster is meant, and what roost needs of one."""

import asyncio
import importlib
import importlib.util
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from roost.model.errors import Refusal
from roost.model.kubernetes_settings import CLUSTER_TIMEOUT, CONTEXT, KUBECONFIG, NAMESPACE
from roost.model.setting_types import Settings


@dataclass(frozen=True)
class Target:
    """A pod's has nothing left to a default, or a change of context would make it look deleted."""

    kubeconfig: str
    context: str
    namespace: str

    @staticmethod
    def of(settings: Settings) -> "Target":
        return Target(settings[KUBECONFIG], settings[CONTEXT], settings[NAMESPACE])


class Exec(Protocol):
    """The stdin and stdout of a command in a pod."""

    @property
    def last_words(self) -> str: ...

    async def send(self, data: bytes) -> None: ...

    async def receive(self) -> bytes:
        """Nothing once it has ended."""


class Cluster(Protocol):
    """One namespace. Every failure is a `Refusal`, and comes in bounded time."""

    @property
    def target(self) -> Target: ...

    async def create(self, manifest: Mapping[str, Any], *, dry_run: bool = False) -> None:
        """Nothing happens if a pod has its name."""

    async def read(self, name: str) -> Mapping[str, Any] | None: ...

    async def pods(self, selector: str) -> Sequence[Mapping[str, Any]]: ...

    async def delete(self, name: str, *, force: bool = False) -> None: ...

    async def allows(self, verb: str, subresource: str = "") -> bool: ...

    def exec(self, name: str, argv: Sequence[str]) -> AbstractAsyncContextManager[Exec]: ...

    async def close(self) -> None: ...


class Clusters:
    """Keeps a client for each target."""

    def __init__(self) -> None:
        self._clients: dict[Target, Cluster] = {}
        self._joining = asyncio.Lock()

    async def at(self, target: Target, settings: Callable[[], Settings]) -> Cluster:
        if target not in self._clients:
            async with self._joining:
                if target not in self._clients:
                    self._clients[target] = await _join(target, lambda: settings()[CLUSTER_TIMEOUT])
        return self._clients[target]

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].close()


async def _join(target: Target, timeout: Callable[[], float]) -> Cluster:
    if not importlib.util.find_spec("kubernetes_asyncio"):
        raise Refusal(
            "roost was installed without its Kubernetes extra.",
            hint="In its checkout, run `uv tool install --force '.[kubernetes]'`; "
            "with pipx, `pipx inject roost kubernetes-asyncio`. Then run `roost server restart`.",
        )
    await asyncio.to_thread(importlib.import_module, "roost.places.kubernetes.api")  # it takes a second
    from roost.places.kubernetes.api import Api

    return await Api.join(target, timeout)
