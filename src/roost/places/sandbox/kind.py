"""All of a server's sandboxes."""

import asyncio
from collections.abc import Callable

from roost.home import Home
from roost.model.setting_types import Settings
from roost.places.host import Host
from roost.places.place import Site
from roost.places.sandbox.place import Sandbox


class Sandboxes:
    local = False
    on_this_machine = True
    lasts = True

    def __init__(self, home: Home) -> None:
        self._home = home
        self._outside = Host(home)
        self._open: dict[str, Sandbox] = {}

    def worktree_path(self, project: str, worktree: str, key: str) -> str:
        return self._home.path("sandboxes", key, "work", worktree)

    def place_of(self, site: Site) -> Sandbox:
        if site.key not in self._open:
            self._open[site.key] = Sandbox(self._home, site, self._outside)
        return self._open[site.key]

    async def sweep(self, settings: Settings, is_wanted: Callable[[str, int], bool]) -> None:
        """Its workspaces last."""

    async def close(self) -> None:
        await asyncio.gather(*(each.steward.close() for each in self._open.values()))
        await self._outside.close()
