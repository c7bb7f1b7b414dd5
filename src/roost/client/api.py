"""One method for each thing that the server does."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Unpack, cast

from roost.client import following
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
from roost.client.http import quoted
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
from roost.client.settings import Settings
from roost.client.setups import Setups
from roost.client.sharing import Sharing
from roost.client.skills import Skills
from roost.client.slack import Slack
from roost.client.tasks import Tasks
from roost.client.trust import Trusting
from roost.client.variables import Variables
from roost.client.vaults import Vaults
from roost.home import Home

if TYPE_CHECKING:
    import socket
    from collections.abc import Callable, Iterator
    from contextlib import AbstractContextManager

    from roost.client.pulling import Pulled
    from roost.wire.launches import (
        LaunchRequest,
        OpenedShell,
        OpenRequest,
        ResumeRequest,
        ShellRequest,
        Started,
    )
    from roost.wire.server import Event, HarnessModels, ServerStatus
    from roost.wire.sessions import Process, Session, SessionDetail, StoppedSession, Until
    from roost.wire.worktrees import Adopted, Checkpoint, Operation, Project, Worktree

_NOT_YOURS_TO_STOP = (
    "A server is stopped on its own machine",
    "Run it there. For this machine's, run `roost --local server` with the same verb.",
)


class Client(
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

    # Sessions

    def launch(self, **request: Unpack[LaunchRequest]) -> Started:
        return cast("Started", self._line.launch("/sessions", request))

    def sessions(
        self, which: Literal["current", "lost", "outside", "all"] = "current", *, project: str | None = None
    ) -> list[Session]:
        return cast("list[Session]", self._json("GET", "/sessions", which=which, project=project))

    def session(self, session: str | None, *, folder: str | None = None) -> SessionDetail:
        """With None, the one in the worktree around `folder`."""
        found = self._json("GET", "/lookup/session", reference=session, folder=folder)
        return cast("SessionDetail", found)

    def stop(self, session: str, *, services: bool = False) -> StoppedSession:
        """With `services`, those of its worktree end too."""
        stopped = self._json("POST", f"/sessions/{quoted(session)}/stop", services=services)
        return cast("StoppedSession", stopped)

    def resume(self, session: str, **request: Unpack[ResumeRequest]) -> Started:
        started = self._json("POST", f"/sessions/{quoted(session)}/resume", with_environment(request))
        return cast("Started", started)

    def open(self, session: str, **request: Unpack[OpenRequest]) -> Started:
        if self.remote and not self.session(session)["cloud"]:
            self.require_local("It would open on the server's machine", f"Run `roost rejoin {session}`.")
        return cast(
            "Started", self._json("POST", f"/sessions/{quoted(session)}/open", with_environment(request))
        )

    def delete(self, session: str) -> Operation:
        return cast("Operation", self._json("DELETE", f"/sessions/{quoted(session)}"))

    def logs(self, session: str, *, follow: bool = False) -> Iterator[str]:
        return following.read_logs(self._line, session, follow=follow)

    def screen(self, session: str) -> str:
        return cast(str, self._json("GET", f"/sessions/{quoted(session)}/screen")["text"])

    def wait(self, session: str, until: Until, *, timeout: float | None = None) -> SessionDetail:
        """Refuses on a time-out, and at once if the state can no longer come."""
        return following.wait(self._line, session, until, timeout)

    def wait_for_process(self, process: str, *, timeout: float | None = None) -> Process:
        """Returns once the process with that id has ended."""
        return following.wait_for_process(self._line, process, timeout)

    def events(self, session: str | None = None, *, after: int = 0) -> list[Event]:
        return cast("list[Event]", self._json("GET", "/events", session=session, after=after))

    def follow_events(self, session: str | None = None, *, after: int = 0) -> Iterator[Event]:
        return following.follow_events(self._line, after, session)

    def follow_status(self, session: str) -> Iterator[None]:
        """Yields at once, and again whenever its activity or mode has changed, or a message has gone out."""
        return following.follow_status(self._line, session)

    def shell(self, worktree: str, **request: Unpack[ShellRequest]) -> OpenedShell:
        opened = self._json("POST", f"/worktrees/{quoted(worktree)}/shells", with_environment(request))
        return cast("OpenedShell", opened)

    def shells(self, worktree: str) -> list[Process]:
        """Those that you have left open in it, oldest first."""
        return cast("list[Process]", self._json("GET", f"/worktrees/{quoted(worktree)}/shells"))

    def stop_shell(self, process: str) -> Process:
        return cast("Process", self._json("POST", f"/shells/{quoted(process)}/stop"))

    def terminal(self, process: Process) -> socket.socket:
        """A connection that speaks `roost.holder.protocol`. A direct one outlasts the server."""
        if process["socket"] and not self.remote:
            from roost.holder.dial import dial
            from roost.model.processes import Address

            return dial(Address(process["record"], process["socket"]))
        from roost.client.relay import relayed

        return relayed(self._line.without_starting(), process["id"])

    def is_relayed(self, process: Process) -> bool:
        """Whether its terminal goes through the server, and so may break while the process lives."""
        return bool(self.remote) or not process["socket"]

    # Projects and worktrees

    def adopt(self, source: str, *, name: str | None = None, ssh_key: str | None = None) -> Adopted:
        """`source` is an absolute path or a git URL. A remote server gets a checkout's origin."""
        if self.remote and source.startswith("/"):
            from roost.client.clones import Clone

            if not (origin := (clone := Clone.around(source)) and clone.origin()):
                self.require_local(f"{source} has no origin to fetch it from", "Push it, and adopt that URL.")
            source = origin or source
        request = with_environment({"source": source, "name": name, "ssh_key": ssh_key})
        return cast("Adopted", self._json("POST", "/projects", request))

    def projects(self) -> list[Project]:
        return cast("list[Project]", self._json("GET", "/projects"))

    def worktrees(self, *, project: str | None = None) -> list[Worktree]:
        return cast("list[Worktree]", self._json("GET", "/worktrees", project=project))

    def worktree(self, worktree: str | None, *, folder: str | None = None) -> Worktree:
        """With None, the one around `folder`."""
        found = self._json("GET", "/lookup/worktree", reference=worktree, folder=folder)
        return cast("Worktree", found)

    def remove_worktree(self, worktree: str, *, force: bool = False) -> Operation:
        return cast("Operation", self._json("DELETE", f"/worktrees/{quoted(worktree)}", force=force))

    def checkpoints(self, worktree: str) -> list[Checkpoint]:
        return cast("list[Checkpoint]", self._json("GET", f"/worktrees/{quoted(worktree)}/checkpoints"))

    def restore(self, worktree: str, checkpoint: str) -> Operation:
        done = self._json("POST", f"/worktrees/{quoted(worktree)}/restore", {"checkpoint": checkpoint})
        return cast("Operation", done)

    def pull(self, worktree: str, folder: str, *, branch: str | None = None) -> Pulled:
        """Fetch its change into a branch of the clone around `folder`."""
        from roost.client.pulling import pull

        return pull(self._line, self.worktree(worktree), folder, branch)

    def undoable(self) -> list[Operation]:
        return cast("list[Operation]", self._json("GET", "/operations"))

    def undo(self, number: int | None = None, *, revert: bool = False) -> Operation:
        request = with_environment({"number": number, "revert": revert})
        return cast("Operation", self._json("POST", "/undo", request))

    # Set-up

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
