"""The seam between roost and the places where processes run."""

from asyncio import StreamReader, StreamWriter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from roost.model.processes import Address, ProcessSpec
from roost.model.setting_types import Settings
from roost.model.workspaces import Condition
from roost.places.steward_link import StewardLink

Stream: TypeAlias = tuple[StreamReader, StreamWriter]


@dataclass(frozen=True)
class Site:
    """A worktree that is no member, as its place knows it."""

    key: str
    path: str
    settings: Callable[[], Settings]  # of its project
    incarnation: int = 1  # which of its workspaces, where they don't last


class Tenancy(Protocol):
    """The life of one workspace that doesn't last, known by its site's `key` and `incarnation`.

    The workbench numbers incarnations, opens and closes them, and fills each from a checkpoint. All of a
    worktree's have the same paths, and two may exist at once: one that was given up on, and the next.

    Nothing but `open` makes a workspace. While it isn't up, whatever else of its place has to reach it raises
    `Unreachable` (`connect`: `OSError`), and connections to it, its steward's too, end in bounded time.
    """

    async def open(self) -> None:
        """Ask for it, empty, and don't wait for it. A repeat makes no second one."""

    async def condition(self) -> Condition:
        """Asked every few seconds, by any server. It answers in bounded time, and never raises."""

    async def close(self, *, force: bool = False) -> None:
        """End its processes, its files and the link to its steward, for good. Safe to repeat.

        It needn't wait: `condition` tells when that is done. With `force`, it is forgotten unconfirmed.
        """


class Place(Protocol):
    """Where one worktree and its members are.

    Paths that a place hands out are its own: the server passes them back and never opens them.
    """

    @property
    def local(self) -> bool:
        """Whether its paths, sockets and git directories are also this machine's."""

    @property
    def shares_loopback(self) -> bool:
        """Whether what listens on its loopback is on this machine's too."""

    @property
    def tenancy(self) -> Tenancy | None:
        """None where files last."""

    @property
    def python(self) -> str: ...

    @property
    def steward(self) -> StewardLink: ...

    async def get_ready(self, callers: Mapping[str, str]) -> None:
        """Before its worktree is made, and before each launch. Refuses if nothing could run there.

        A workspace that doesn't last is up by then.
        """

    def environment(self, callers: Mapping[str, str]) -> dict[str, str]:
        """What its processes start from, given the environment of whoever asks for them."""

    def trash_path(self, key: str) -> str: ...

    def scratch_path(self, key: str) -> str:
        """Where a checkout's checks run."""

    def path_outside(self, path: str) -> str | None:
        """Where this machine has its worktree or a `scratch_path`, if it has them."""

    def socket_path(self, key: str) -> str:
        """Where a process can make a unix socket that no other user can open."""

    def address(self, process_id: str) -> Address: ...

    def hook_command(self, address: Address) -> tuple[str, ...]: ...

    def bridge_command(self, address: Address) -> tuple[str, ...]: ...

    async def start(self, address: Address, spec: ProcessSpec) -> None:
        """Start a holder and return once its process runs. A repeat starts nothing.

        If the place is cut off before it has said, this returns too, and the record tells later.
        """

    async def dial(self, address: Address) -> Stream:
        """Connect to a holder, or to what answers from its record once it has gone."""

    async def connect(self, target: int | str) -> Stream:
        """To a port on its loopback, or a `socket_path`. Raises `OSError` if nothing listens there."""

    async def lend(self, git_dir: str, commits: Sequence[str], key: str) -> str:
        """Make commits of a project's repository available; returns the repository to check out from."""

    async def collect(self, checkout: str, commit: str, git_dir: str) -> None:
        """Bring a commit that the steward made into the project's repository."""

    async def demolish(self) -> None:
        """Its worktree is gone for good: remove what else it kept for that."""


class PlaceKind(Protocol):
    """What `--place` names."""

    @property
    def local(self) -> bool: ...

    @property
    def on_this_machine(self) -> bool:
        """Whether its worktrees' files are, at the same paths. Then it can be granted other folders too."""

    @property
    def lasts(self) -> bool:
        """Whether its files stay until roost removes them. If not, each of its places has a `tenancy`."""

    def worktree_path(self, project: str, worktree: str, key: str) -> str: ...

    def place_of(self, site: Site) -> Place:
        """Called often, and does no I/O. A site's `key` and `incarnation` always lead to the same steward."""

    async def sweep(self, settings: Settings, is_wanted: Callable[[str, int], bool]) -> None:
        """Close this home's workspaces that don't last and aren't wanted, by key and incarnation.

        It lists them first and asks then, since a workspace is wanted before it is opened.
        """

    async def close(self) -> None:
        """The server stops. Workspaces and their processes go on."""
