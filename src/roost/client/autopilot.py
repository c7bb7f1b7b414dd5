"""The client's methods for autopilot."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.autopilot import Autopilot, AutopilotSwitch
    from roost.wire.launches import Started


class Autopiloting(Calls):
    def autopilot(self, project: str | None = None, *, from_folder: str | None = None) -> Autopilot:
        return cast("Autopilot", self._json("GET", "/autopilot", project=project, from_folder=from_folder))

    def switch_autopilot(self, **switch: Unpack[AutopilotSwitch]) -> Autopilot:
        return cast("Autopilot", self._json("PUT", "/autopilot", with_environment(switch)))

    def start_now(self, session: str) -> Started:
        """A queued one, past the limits on live agents."""
        return cast("Started", self._json("POST", f"/sessions/{quoted(session)}/start-now"))
