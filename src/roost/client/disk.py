"""The client's methods for tidying up, and for folders that are gone."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.disk import Recovered, Tidied
    from roost.wire.worktrees import Project


class Disk(Calls):
    def tidy(self) -> Tidied:
        """Does at once what the server does every hour."""
        return cast("Tidied", self._json("POST", "/tidy"))

    def recover_worktree(self, worktree: str) -> Recovered:
        """For one whose folder was deleted by hand."""
        path = f"/worktrees/{quoted(worktree)}/recover"
        return cast("Recovered", self._json("POST", path, with_environment({})))

    def forget_project(self, project: str) -> Project:
        """Nothing is deleted, and adopting it again brings it back."""
        return cast("Project", self._json("DELETE", f"/projects/{quoted(project)}"))
