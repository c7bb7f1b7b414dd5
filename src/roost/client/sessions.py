"""The client's methods for sessions, shells and their terminals."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, Unpack, cast

from roost.client import following
from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    import socket
    from collections.abc import Iterator

    from roost.wire.launches import (
        LaunchRequest,
        OpenedShell,
        OpenRequest,
        ResumeRequest,
        ShellRequest,
        Started,
    )
    from roost.wire.server import Event
    from roost.wire.sessions import Process, Session, SessionDetail, StoppedSession, Until
    from roost.wire.worktrees import Operation


class Sessions(Calls):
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
        if self._line.remote and not self.session(session)["cloud"]:
            self._line.require_local(
                "It would open on the server's machine", f"Run `roost rejoin {session}`."
            )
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
        if process["socket"] and not self._line.remote:
            from roost.holder.dial import dial
            from roost.model.processes import Address

            return dial(Address(process["record"], process["socket"]))
        from roost.client.relay import relayed

        return relayed(self._line.without_starting(), process["id"])

    def is_relayed(self, process: Process) -> bool:
        """Whether its terminal goes through the server, and so may break while the process lives."""
        return bool(self._line.remote) or not process["socket"]
