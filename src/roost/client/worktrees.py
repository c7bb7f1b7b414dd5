"""The client's methods for projects, worktrees, checkpoints and undo."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.client.pulling import Pulled
    from roost.wire.worktrees import Adopted, Checkpoint, Operation, Project, Worktree


class Worktrees(Calls):
    def adopt(self, source: str, *, name: str | None = None, ssh_key: str | None = None) -> Adopted:
        """`source` is an absolute path or a git URL. A remote server gets a checkout's origin."""
        if self._line.remote and source.startswith("/"):
            from roost.client.clones import Clone

            if not (origin := (clone := Clone.around(source)) and clone.origin()):
                self._line.require_local(
                    f"{source} has no origin to fetch it from", "Push it, and adopt that URL."
                )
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
