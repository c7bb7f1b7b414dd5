"""The client's methods for the forecast of conflicts, and for updates."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.conflicts import Conflict, Updated, UpdateRequest


class Conflicts(Calls):
    def conflicts(
        self, worktree: str | None = None, *, project: str | None = None, fresh: bool = True
    ) -> list[Conflict]:
        """As of now. Without `fresh`, as last worked out, which takes no time."""
        found = self._json("GET", "/conflicts", worktree=worktree, project=project, fresh=fresh)
        return cast("list[Conflict]", found)

    def update(self, worktree: str, **request: Unpack[UpdateRequest]) -> Updated:
        """A conflict is an outcome, and no refusal."""
        updated = self._json("POST", f"/worktrees/{quoted(worktree)}/update", with_environment(request))
        return cast("Updated", updated)
