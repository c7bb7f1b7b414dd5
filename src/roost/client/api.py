"""The client: a method for each thing that the server does, from a file for each topic."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.accounts import Accounts
from roost.client.attention import Attention
from roost.client.autopilot import Autopiloting
from roost.client.board import Boards
from roost.client.comparisons import Comparisons
from roost.client.conflicts import Conflicts
from roost.client.conversations import Conversations
from roost.client.devices import Devices
from roost.client.digest import Digests
from roost.client.disk import Disk
from roost.client.elsewhere import Elsewhere
from roost.client.feeds import Feeds
from roost.client.ideas import Ideas
from roost.client.landing import Landings
from roost.client.line import Line, NotRunning, with_environment
from roost.client.people import People
from roost.client.presets import Presets
from roost.client.previews import Previews
from roost.client.progress import Progress
from roost.client.proposals import Proposals
from roost.client.pull_requests import PullRequests
from roost.client.repos import Repos
from roost.client.review import Review
from roost.client.services import Services
from roost.client.sessions import Sessions
from roost.client.settings import Settings
from roost.client.setups import Setups
from roost.client.sharing import Sharing
from roost.client.skills import Skills
from roost.client.slack import Slack
from roost.client.tasks import Tasks
from roost.client.trust import Trusting
from roost.client.variables import Variables
from roost.client.vaults import Vaults
from roost.client.worktrees import Worktrees
from roost.home import Home

if TYPE_CHECKING:
    from collections.abc import Callable
    from contextlib import AbstractContextManager

    from roost.wire.server import HarnessModels, ServerStatus

_NOT_YOURS_TO_STOP = (
    "A server is stopped on its own machine",
    "Run it there. For this machine's, run `roost --local server` with the same verb.",
)


class Client(
    Sessions,
    Worktrees,
    Tasks,
    Autopiloting,
    Comparisons,
    Ideas,
    Proposals,
    Boards,
    Elsewhere,
    Feeds,
    Progress,
    Trusting,
    Setups,
    Settings,
    Presets,
    Previews,
    Vaults,
    Accounts,
    Variables,
    Repos,
    Services,
    Attention,
    Digests,
    Disk,
    Conflicts,
    Conversations,
    Review,
    Landings,
    PullRequests,
    Devices,
    Sharing,
    People,
    Skills,
    Slack,
):
    """`session` is an id, a prefix of one, or a number; `worktree` is a name, an id or a session.

    Whatever starts a process passes this process's environment, unless it is given another. After
    `roost login`, it talks to that server, which gets no environment, and a checkout's remote for a `folder`.
    """

    def __init__(
        self,
        home: str | None = None,
        *,
        starts_server: bool = True,
        patience: float = 60,
        local: bool = False,
    ) -> None:
        """`patience` is the seconds that the server gets to start or to stop. `local` disregards a login."""
        self.home = Home(home)
        self._line = Line(self.home, starts_server=starts_server, patience=patience)
        if not local and self.home.uses_login():
            from roost.client.logins import load_login
            from roost.client.remote_line import RemoteLine

            login = load_login(self.home)
            self._line = RemoteLine(self.home, login, starts_server=starts_server, patience=patience)

    @property
    def remote(self) -> str | None:
        """The server's address, if it is not this machine's own."""
        return self._line.remote

    def require_local(self, what: str, remedy: str) -> None:
        """Refuses if the server is remote. `what` says why it must not be."""
        self._line.require_local(what, remedy)

    def while_starting_server(self, show: Callable[[], AbstractContextManager[object]]) -> None:
        """Starting one takes a second or two, for which `show()` is entered."""
        self._line.while_starting = show

    def models(self, harness: str | None = None, *, folder: str | None = None) -> list[HarnessModels]:
        request = with_environment({"harness": harness, "folder": folder})
        return cast("list[HarnessModels]", self._json("POST", "/models", request))

    def server_status(self) -> ServerStatus:
        """Never starts one. Refuses if a remote one can't be reached."""
        try:
            return self._seen_from_here(self._line.without_starting().json("GET", "/server"))
        except NotRunning:
            home = self.home
            return {
                "running": False,
                "pid": None,
                "url": None,
                "version": None,
                "home": home.folder,
                "log": home.log,
                "socket": home.server_socket,
            }

    def start_server(self) -> ServerStatus:
        return self._seen_from_here(self._json("GET", "/server"))

    def await_server(self) -> None:
        """After a connection has broken. Refuses if a remote server stays away."""
        self._line.again("/server").close()

    def _seen_from_here(self, status: ServerStatus) -> ServerStatus:
        return {**status, "url": self.remote, "login": self.home.login} if self.remote else status

    def stop_server(self) -> bool:
        """Whether there was one. The agents go on."""
        from roost.client import server_process

        self.require_local(*_NOT_YOURS_TO_STOP)
        return server_process.stop(self._line)

    def restart_server(self) -> ServerStatus:
        from roost.client import server_process

        self.require_local(*_NOT_YOURS_TO_STOP)
        server_process.restart(self._line)
        return self.start_server()
