"""The client's methods for comparisons. Each is given by its id, its task's key or one of its sessions."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.wire.comparisons import (
        CompareRequest,
        Comparison,
        Difference,
        ListedComparison,
        StartedComparison,
    )


class Comparisons(Calls):
    def compare(self, **request: Unpack[CompareRequest]) -> StartedComparison:
        """A contender that is refused after the first has started has a `problem`, and no session."""
        return cast("StartedComparison", self._line.launch("/comparisons", request))

    def comparisons(self, *, project: str | None = None) -> list[ListedComparison]:
        """Newest first."""
        return cast("list[ListedComparison]", self._json("GET", "/comparisons", project=project))

    def comparison(self, comparison: str, *, fresh: bool = True) -> Comparison:
        return cast("Comparison", self._json("GET", f"/comparisons/{quoted(comparison)}", fresh=fresh))

    def differences(self, comparison: str, old: str | None, new: str) -> list[Difference]:
        """From one contender's files to another's, for each repository. With no `old`, from its base."""
        found = self._json("GET", f"/comparisons/{quoted(comparison)}/differences", old=old, new=new)
        return cast("list[Difference]", found)

    def patch_between(self, difference: Difference) -> bytes:
        trees = f"{difference['old']}/{difference['new']}"
        return self._line.body("GET", f"/worktrees/{difference['worktree_id']}/change/{trees}/patch")

    def pick(self, comparison: str, contender: str) -> Comparison:
        picked = self._json("POST", f"/comparisons/{quoted(comparison)}/pick", {"contender": contender})
        return cast("Comparison", picked)

    def drop_comparison(self, comparison: str) -> Comparison:
        return cast("Comparison", self._json("POST", f"/comparisons/{quoted(comparison)}/drop"))
