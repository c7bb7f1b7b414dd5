"""The client's methods for a project's `roost.toml`."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack, cast

from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.trust import Approval, Initialized, InitRequest, Revocation, Trust, TrustQuestion


class Trusting(Calls):
    def init(self, **request: Unpack[InitRequest]) -> Initialized:
        if not request.get("private"):
            self._line.require_local(
                "roost.toml is drafted in your checkout", "Run `roost --local init`, then commit and push it."
            )
        return cast("Initialized", self._json("POST", "/init", request))

    def show_trust(self, **question: Unpack[TrustQuestion]) -> Trust:
        return cast("Trust", self._json("POST", "/trust/show", with_environment(question)))

    def trust(self, **approval: Unpack[Approval]) -> Trust:
        """`digest` comes from `show_trust`."""
        return cast("Trust", self._json("POST", "/trust/approve", {**_caller(), **approval}))

    def revoke_trust(self, **revocation: Unpack[Revocation]) -> Trust:
        return cast("Trust", self._json("POST", "/trust/revoke", {**_caller(), **revocation}))


def _caller() -> dict[str, str | None]:
    return {"within": os.environ.get("ROOST_SESSION")}
