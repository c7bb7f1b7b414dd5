"""The client's methods for sharing a project, and control of a session."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.wire.sessions import Session
    from roost.wire.worktrees import Project


class Sharing(Calls):
    def share_project(self, project: str, *, shared: bool = True) -> Project:
        path = f"/projects/{quoted(project)}/sharing"
        return cast("Project", self._json("PUT" if shared else "DELETE", path))

    def share_control(self, session: str, person: str, *, shared: bool = True) -> Session:
        path = f"/sessions/{quoted(session)}/control/{quoted(person)}"
        return cast("Session", self._json("PUT" if shared else "DELETE", path))
