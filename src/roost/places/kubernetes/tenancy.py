"""The life of one pod."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

from roost.model.errors import Refusal, Unreachable
from roost.model.kubernetes_settings import TRANSFER_MB
from roost.model.workspaces import Condition
from roost.places.kubernetes.cluster import Cluster, Clusters, Exec, Target
from roost.places.kubernetes.errands import survey
from roost.places.kubernetes.layout import OURS, PYTHON
from roost.places.kubernetes.ledger import Ledger, Ledgers
from roost.places.kubernetes.link import Link
from roost.places.kubernetes.manifest import Identity, manifest
from roost.places.kubernetes.shipment import Shipment
from roost.places.kubernetes.status import DELETED, condition_of, fate_of
from roost.places.kubernetes.steward import PodSteward
from roost.places.place import Site
from roost.steward.commands import steward_command


class Pod:
    def __init__(self, site: Site, ledgers: Ledgers, clusters: Clusters, code: Shipment) -> None:
        self._site, self._ledgers, self._clusters = site, ledgers, clusters
        self._inquest: asyncio.Task[None] | None = None
        self.link = Link(self._execute, code, PYTHON, OURS, site.settings)
        argv = steward_command(PYTHON, code.folder(OURS))
        self.steward = PodSteward(self.link, argv, lambda: site.settings()[TRANSFER_MB] * 2**20)

    @cached_property
    def ledger(self) -> Ledger | None:
        """None if it was never asked for."""
        return self._ledgers.read(self._site.key, self._site.incarnation)

    def note(self, **changes: Any) -> None:
        if self.ledger and (changed := replace(self.ledger, **changes)) != self.ledger:
            self._keep(changed)

    async def open(self) -> None:
        if self.ledger and self.ledger.was_made:
            return
        wanted = manifest(self._identity, self._site.settings())
        if not self.ledger:
            cluster = await self._clusters.at(Target.of(self._site.settings()), self._site.settings)
            await cluster.read(self._identity.name)  # so that a wrong setting is not written down
            self._keep(Ledger(cluster.target))
        await (await self._cluster()).create(wanted)
        self.note(was_made=True)

    async def condition(self) -> Condition:
        """A pod that answers is up, so the cluster is asked only about one that doesn't."""
        if not self.ledger:
            return Condition("absent")
        try:
            if not self.link.is_up and (on_record := await self._on_record()).state != "up":
                return on_record
            await self.link.reach()
            if not self.ledger.variables:  # before anything has run there that could bend the answer
                self.note(**await survey(self.link, self._site.settings()))
        except Refusal as refusal:
            return Condition("unreachable", refusal.message)
        return Condition("up")

    async def close(self, *, force: bool = False) -> None:
        """A pod that `force` can't delete now is left to a sweep."""
        try:
            if self.ledger:
                await (await self._cluster()).delete(self._identity.name, force=force)
        except Refusal:
            if not force:
                raise
        await self.let_go()

    async def let_go(self) -> None:
        await self.link.close()
        await self.steward.close()
        if self._inquest:
            self._inquest.cancel()

    @property
    def _identity(self) -> Identity:
        return Identity(self._ledgers.server, self._site.key, self._site.incarnation)

    def _keep(self, ledger: Ledger) -> None:
        self._ledgers.write(self._site.key, self._site.incarnation, ledger)
        self.ledger = ledger

    async def _on_record(self) -> Condition:
        assert self.ledger
        if found := await (await self._cluster()).read(self._identity.name):
            self.note(was_made=True, fate=self.ledger.fate or fate_of(found))
            return condition_of(found)
        return Condition("gone", self.ledger.fate or DELETED) if self.ledger.was_made else Condition("absent")

    async def _cluster(self) -> Cluster:
        if not self.ledger:
            raise Unreachable("The workspace has no pod.", hint="Start something in its worktree.")
        return await self._clusters.at(self.ledger.target, self._site.settings)

    @asynccontextmanager
    async def _execute(self, argv: Sequence[str]) -> AsyncIterator[Exec]:
        async with (await self._cluster()).exec(self._identity.name, argv) as line:
            yield line
        if not self._inquest or self._inquest.done():
            self._inquest = asyncio.create_task(self._note_its_fate())

    async def _note_its_fate(self) -> None:
        """At once, since the record of an evicted pod may be gone before the next look."""
        with suppress(Refusal):
            await self._on_record()
