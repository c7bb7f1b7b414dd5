"""All of a server's pods."""

import asyncio
from collections.abc import Callable

from roost.home import Home
from roost.model.errors import Refusal
from roost.model.kubernetes_settings import RUNTIME_IMAGE
from roost.model.setting_types import Settings
from roost.places.kubernetes.cluster import Cluster, Clusters, Target
from roost.places.kubernetes.layout import WORKSPACE
from roost.places.kubernetes.ledger import Ledgers
from roost.places.kubernetes.manifest import identity_of, selector_of
from roost.places.kubernetes.place import InAPod
from roost.places.kubernetes.shipment import shipment
from roost.places.kubernetes.tenancy import Pod
from roost.places.place import Site


class Pods:
    local = False
    on_this_machine = False
    lasts = False

    def __init__(self, home: Home) -> None:
        self._ledgers = Ledgers(home.path("pods"))
        self._clusters = Clusters()
        self._places: dict[tuple[str, int], InAPod] = {}

    def worktree_path(self, project: str, worktree: str, key: str) -> str:
        return f"{WORKSPACE}/{key}/{worktree}"

    def place_of(self, site: Site) -> InAPod:
        if (which := (site.key, site.incarnation)) not in self._places:
            self._places[which] = InAPod(site, Pod(site, self._ledgers, self._clusters, shipment()))
        return self._places[which]

    async def sweep(self, settings: Settings, is_wanted: Callable[[str, int], bool]) -> None:
        """Where new pods go, and wherever an earlier one went, even if one of those fails."""
        if not self._ledgers.has_any_history:
            return
        targets: dict[Target, list[tuple[str, int]]] = (
            {Target.of(settings): []} if settings[RUNTIME_IMAGE] else {}
        )
        for which in self._ledgers.listed():
            if ledger := self._ledgers.read(*which):
                targets.setdefault(ledger.target, []).append(which)
        failures = []
        for target, on_record in targets.items():
            try:
                await self._sweep(await self._clusters.at(target, lambda: settings), on_record, is_wanted)
            except Refusal as refusal:
                failures.append(refusal)
        if failures:
            raise failures[0]

    async def close(self) -> None:
        await asyncio.gather(*(each.tenancy.let_go() for each in self._places.values()))
        await self._clusters.close()

    async def _sweep(
        self, cluster: Cluster, on_record: list[tuple[str, int]], is_wanted: Callable[[str, int], bool]
    ) -> None:
        found = filter(None, map(identity_of, await cluster.pods(selector_of(self._ledgers.server))))
        names = {(each.worktree, each.incarnation): each.name for each in found}
        for which in {*names, *on_record}:
            if is_wanted(*which):
                continue
            if which in names:
                await cluster.delete(names[which])
            else:
                self._ledgers.remove(*which)
            if place := self._places.pop(which, None):
                await place.tenancy.let_go()
