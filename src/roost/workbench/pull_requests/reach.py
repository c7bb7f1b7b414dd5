"""Reaching a remote, and its forge, as the user."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from typing import TypeVar

from roost.forges.forge import Forge
from roost.forges.sites import Site, host_of
from roost.forges.tokens import Token, find_token, how_to_sign_in
from roost.git.pushing import Remote
from roost.model.errors import Denied, Refusal
from roost.model.setting_types import Settings
from roost.model.settings import FORGE_TIMEOUT
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import login_environment

T = TypeVar("T")


@dataclass(frozen=True)
class Reach:
    bench: Workbench
    remote: Remote
    settings: Settings

    async def git(self, work: Callable[[Remote], T]) -> T:
        """With git's own credentials, and failing those with the token for the same host."""
        try:
            return await asyncio.to_thread(work, self.remote)
        except Denied as denied:
            site, url = await self.site(), await asyncio.to_thread(self.remote.url, push=True)
            is_its_host = site and url.startswith("http") and host_of(url) == site.host
            if not site or not is_its_host:
                raise
            if not (token := await self._token(site)):
                raise Denied(denied.message, how_to_sign_in(site, self.remote.environment)) from None
        try:
            return await asyncio.to_thread(work, replace(self.remote, token=token.secret))
        except Denied:
            raise Denied(
                f"{site.host} does not let your token do that in {site.repository}.",
                hint=f"It takes one that may push there. {how_to_sign_in(site, self.remote.environment)}",
            ) from None

    async def site(self) -> Site | None:
        address = await asyncio.to_thread(self.remote.address)
        return await self.bench.forges.site(address, self.settings, self.remote.environment)

    async def required_site(self) -> Site:
        if not (site := await self.site()):
            raise Refusal(
                f"No GitHub, GitLab or Gitea answers for the remote {self.remote.name}.",
                hint="Check your connection, or set forge.kind and forge.api.",
            )
        return site

    @asynccontextmanager
    async def forge(self, site: Site, *, signed_in: bool = True) -> AsyncIterator[Forge]:
        """Reading a public repository works without being `signed_in`."""
        token = await self._token(site)
        if signed_in and not token:
            raise Denied(
                f"roost has no token for {site.host}.", how_to_sign_in(site, self.remote.environment)
            )
        async with self.bench.forges.connect(site, token, self.settings, self.remote.environment) as forge:
            yield forge

    async def _token(self, site: Site) -> Token | None:
        remote, timeout = self.remote, self.settings[FORGE_TIMEOUT]
        url = await asyncio.to_thread(remote.url)
        return await asyncio.to_thread(find_token, site, remote.git_dir, url, remote.environment, timeout)


def reach(
    bench: Workbench, project_id: str, git_dir: str, remote: str, environment: Mapping[str, str]
) -> Reach:
    return Reach(bench, Remote(git_dir, remote, environment), bench.settings_in_background(project_id))


async def environment_for(bench: Workbench, project_id: str) -> Mapping[str, str]:
    """The server user's: the last one with which the project's forge answered, else the login shell's."""
    return bench.forges.environments.get(project_id) or await login_environment(bench)
