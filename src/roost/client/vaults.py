"""The client's methods for vaults."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack, cast

from roost.client.http import quoted
from roost.client.line import Calls, with_environment

if TYPE_CHECKING:
    from roost.wire.server import Fact
    from roost.wire.vaults import RemovedVault, Vault, VaultRequest


class Vaults(Calls):
    def vaults(self) -> list[Vault]:
        return cast("list[Vault]", self._json("GET", "/vaults"))

    def vault(self, name: str) -> Vault:
        return cast("Vault", self._json("GET", f"/vaults/{quoted(name)}"))

    def check_vaults(self) -> list[Fact]:
        return cast("list[Fact]", self._json("GET", "/doctor/vaults"))

    def add_vault(self, **request: Unpack[VaultRequest]) -> Vault:
        if (source := request["source"]).startswith("/"):
            self._line.require_local(
                f"{source} is on this machine", "Push it to a git remote, and add that URL."
            )
        return cast("Vault", self._json("POST", "/vaults", with_environment(request)))

    def refresh_vault(self, name: str) -> Vault:
        return cast("Vault", self._json("POST", f"/vaults/{quoted(name)}/refresh", with_environment({})))

    def share_vault(self, name: str, *, shared: bool = True) -> Vault:
        return cast("Vault", self._json("POST", f"/vaults/{quoted(name)}/sharing", {"shared": shared}))

    def remove_vault(self, name: str) -> RemovedVault:
        return cast("RemovedVault", self._json("DELETE", f"/vaults/{quoted(name)}"))
