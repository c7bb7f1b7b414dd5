"""The `host` place: processes run on the server's own machine, as its user."""

import asyncio
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from roost.holder.commands import bridge_command, holder_command, hook_command
from roost.holder.dial import dial
from roost.home import Home
from roost.model.processes import Address, ProcessSpec
from roost.model.setting_types import Settings
from roost.places.environments import for_this_machine
from roost.places.holder_start import start_holder
from roost.places.loopback import connect_to_loopback
from roost.places.place import Site, Stream
from roost.places.runtime import Runtime
from roost.places.steward_link import StewardLink
from roost.steward.commands import steward_command


class Host:
    """One steward serves all its worktrees, so it is both the kind and the place."""

    local = True
    on_this_machine = True
    shares_loopback = True
    lasts = True
    tenancy = None

    def __init__(self, home: Home) -> None:
        self._home = home
        self._runtime = Runtime(Path(home.path("runtime")))
        self.runtime = str(self._runtime.folder)
        # Not the virtual environment's link to it, which an upgrade replaces under running agents.
        self.python = str(Path(sys.executable).resolve())
        self.steward = StewardLink(steward_command(self.python, self.runtime))

    def worktree_path(self, project: str, worktree: str, key: str) -> str:
        return self._home.path("worktrees", project, worktree)

    def place_of(self, site: Site) -> "Host":
        return self

    async def get_ready(self, callers: Mapping[str, str]) -> None:
        """It always is."""

    def environment(self, callers: Mapping[str, str]) -> dict[str, str]:
        return for_this_machine(callers)

    def trash_path(self, key: str) -> str:
        return self._home.path("trash", key)

    def scratch_path(self, key: str) -> str:
        return self._home.path("scratch", key)

    def path_outside(self, path: str) -> str:
        return path

    def socket_path(self, key: str) -> str:
        return f"{self._home.sockets}/{key}.socket"

    def address(self, process_id: str) -> Address:
        return Address(self._home.path("records", process_id), f"{self._home.sockets}/{process_id}")

    def hook_command(self, address: Address) -> tuple[str, ...]:
        return hook_command(self.python, self.runtime, address)

    def bridge_command(self, address: Address) -> tuple[str, ...]:
        return bridge_command(self.python, self.runtime, address)

    async def start(self, address: Address, spec: ProcessSpec) -> None:
        self._home.make()  # a cleaner of /tmp may have taken the sockets' folder
        runtime = self._runtime
        await start_holder(holder_command(self.python, str(runtime.folder), address, runtime.library), spec)

    async def dial(self, address: Address) -> Stream:
        return await asyncio.open_unix_connection(sock=await asyncio.to_thread(dial, address))

    async def connect(self, target: int | str) -> Stream:
        if isinstance(target, int):
            return await connect_to_loopback(target)
        return await asyncio.open_unix_connection(target)

    async def lend(self, git_dir: str, commits: Sequence[str], key: str) -> str:
        return git_dir

    async def collect(self, checkout: str, commit: str, git_dir: str) -> None:
        """Nothing to bring: a linked worktree writes its objects straight into the repository."""

    async def demolish(self) -> None:
        """It keeps nothing for a worktree but its checkout."""

    async def sweep(self, settings: Settings, is_wanted: Callable[[str, int], bool]) -> None:
        """Its workspaces last."""

    async def close(self) -> None:
        await self.steward.close()
        self._runtime.release()
