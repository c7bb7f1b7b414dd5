"""The seam between roost and the places where processes run."""

from asyncio import StreamReader, StreamWriter
from collections.abc import Sequence
from typing import Protocol, TypeAlias

from roost.model.processes import Address, ProcessSpec
from roost.places.steward_link import StewardLink

Stream: TypeAlias = tuple[StreamReader, StreamWriter]


class Place(Protocol):
    """Paths that a place hands out are its own: the server passes them back and never opens them."""

    @property
    def local(self) -> bool:
        """Whether its paths, sockets and git directories are also this machine's."""

    @property
    def python(self) -> str: ...

    @property
    def steward(self) -> StewardLink: ...

    def worktree_path(self, project: str, worktree: str) -> str: ...

    def trash_path(self, key: str) -> str: ...

    def scratch_path(self, key: str) -> str:
        """Where a checkout's checks run."""

    def address(self, process_id: str) -> Address: ...

    def hook_command(self, address: Address) -> tuple[str, ...]: ...

    def bridge_command(self, address: Address) -> tuple[str, ...]: ...

    async def start(self, address: Address, spec: ProcessSpec) -> None:
        """Start a holder and return once its process runs. A repeat starts nothing."""

    async def dial(self, address: Address) -> Stream:
        """Connect to a holder, or to what answers from its record once it has gone."""

    async def lend(self, git_dir: str, commits: Sequence[str], key: str) -> str:
        """Make commits of a project's repository available; returns the repository to check out from."""

    async def collect(self, checkout: str, commit: str, git_dir: str) -> None:
        """Bring a commit that the steward made into the project's repository."""

    async def close(self) -> None: ...
