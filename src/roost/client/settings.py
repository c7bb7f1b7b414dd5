"""The client's methods for settings."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from roost.client.http import quoted
from roost.client.line import Calls

if TYPE_CHECKING:
    from roost.wire.server import Setting


class Settings(Calls):
    """Each is for a project, an organization or, with neither, the instance."""

    def settings(self, *, project: str | None = None, organization: str | None = None) -> list[Setting]:
        return cast(
            "list[Setting]", self._json("GET", "/settings", project=project, organization=organization)
        )

    def setting(self, key: str, *, project: str | None = None, organization: str | None = None) -> Setting:
        found = self._json("GET", f"/settings/{quoted(key)}", project=project, organization=organization)
        return cast("Setting", found)

    def set_setting(
        self,
        key: str,
        value: bool | float | str,
        *,
        project: str | None = None,
        organization: str | None = None,
    ) -> Setting:
        path, body = f"/settings/{quoted(key)}", {"value": value}
        return cast("Setting", self._json("PUT", path, body, project=project, organization=organization))

    def unset_setting(self, key: str, *, project: str | None = None, organization: str | None = None) -> None:
        self._json("DELETE", f"/settings/{quoted(key)}", project=project, organization=organization)
