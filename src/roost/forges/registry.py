"""The forges that roost knows, and what a server remembers of them."""

import asyncio
import ssl
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, cast

from roost import __version__, ssh
from roost.forges import sites
from roost.forges.api import Allowance, Api
from roost.forges.forge import Forge
from roost.forges.gitea import Gitea
from roost.forges.github import GitHub
from roost.forges.gitlab import GitLab
from roost.forges.sites import Site
from roost.forges.tokens import Token, how_to_sign_in
from roost.git.personal import is_personal
from roost.model.errors import Refusal, refusal_for
from roost.model.forges import Kind
from roost.model.remotes import host_and_path
from roost.model.setting_types import Settings
from roost.model.settings import FORGE_API, FORGE_KIND, FORGE_TIMEOUT

if TYPE_CHECKING:
    import httpx

FORGES: dict[Kind, Callable[[Api, str], Forge]] = {"github": GitHub, "gitlab": GitLab, "gitea": Gitea}


class Forges:
    """None of it is stored, since it holds secrets."""

    def __init__(self) -> None:
        self.environments: dict[str, Mapping[str, str]] = {}  # by project id, the last that a user gave
        self._probed: dict[str, Site] = {}  # by a remote's address
        self._allowances: defaultdict[tuple[str, Token | None], Allowance] = defaultdict(Allowance)

    def remember(self, project_id: str, environment: Mapping[str, str]) -> None:
        """Only the machine user's: anyone else's is made anew each time, and serves nobody but them."""
        if not is_personal(environment):
            self.environments[project_id] = environment

    async def site(self, address: str, settings: Settings, environment: Mapping[str, str]) -> Site | None:
        """None if the remote is on no forge that roost knows."""
        chosen, api, timeout = settings[FORGE_KIND], settings[FORGE_API], settings[FORGE_TIMEOUT]
        if chosen == "none":
            return None
        root = sites.web_root(address, await asyncio.to_thread(_behind_alias, address, environment, timeout))
        if kind := sites.known_kind(root, api) if chosen == "auto" else cast(Kind, chosen):
            return sites.site_of(kind, address, root, api)
        if root and address not in self._probed:
            async with await asyncio.to_thread(_client, root, None, environment, timeout) as client:
                import httpx

                with suppress(httpx.HTTPError):
                    if site := await sites.probe(client, address, root):
                        self._probed[address] = site
        return self._probed.get(address)

    @asynccontextmanager
    async def connect(
        self, site: Site, token: Token | None, settings: Settings, environment: Mapping[str, str]
    ) -> AsyncIterator[Forge]:
        timeout = settings[FORGE_TIMEOUT]
        async with await asyncio.to_thread(_client, site.api, token, environment, timeout) as client:
            api = Api(client, self._allowances[site.api, token], timeout, how_to_sign_in(site, environment))
            try:
                yield FORGES[site.kind](api, site.repository)
            except (KeyError, TypeError, ValueError, AttributeError) as error:
                raise Refusal(
                    f"{site.api} does not answer as {site.kind} would ({type(error).__name__}).",
                    hint="Check the settings forge.kind and forge.api.",
                ) from error


def _client(
    url: str, token: Token | None, environment: Mapping[str, str], timeout: float
) -> "httpx.AsyncClient":
    """With the user's proxy and certificates, not the server's. It takes a while, the first time."""
    from urllib.request import proxy_bypass_environment  # type: ignore[attr-defined]

    import httpx

    def variable(name: str) -> str | None:
        return environment.get(name) or environment.get(name.upper()) or None

    is_direct = proxy_bypass_environment(sites.host_of(url), {"no": variable("no_proxy") or ""})
    proxy = None if is_direct else variable(f"{url.partition(':')[0]}_proxy")
    headers = {"Accept": "application/json", "User-Agent": f"roost/{__version__}"}
    try:
        return httpx.AsyncClient(
            base_url=url,
            headers=headers | ({"Authorization": token.authorization} if token else {}),
            verify=_certificates(environment)
            if url.startswith("https:")
            else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            proxy=f"http://{proxy}" if proxy and "://" not in proxy else proxy,
            timeout=timeout,
            trust_env=False,
        )
    except (ValueError, ImportError, httpx.InvalidURL):
        raise Refusal(
            f"Can't use the address {url}, or the proxy for it.", hint="Check it, and HTTPS_PROXY."
        ) from None


def _certificates(environment: Mapping[str, str]) -> ssl.SSLContext:
    import httpx

    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()  # a company's own authority is among the system's
    for path in filter(None, map(environment.get, ("SSL_CERT_FILE", "GIT_SSL_CAINFO"))):
        try:
            context.load_verify_locations(path)
        except OSError as error:
            raise refusal_for(error, path) from error
    return context


def _behind_alias(address: str, environment: Mapping[str, str], timeout: float) -> str | None:
    """The host that ssh's configuration has for a name such as `github-work`."""
    host = host_and_path(address)[0]
    if not host or address.startswith("http") or sites.known_kind(sites.web_root(address), ""):
        return None
    if is_personal(environment):  # ssh would read the machine user's configuration
        return None
    real = ssh.settings_for(host, timeout, environment).get("hostname")
    # A company's forge may have a host for ssh alone, and then its name as written is the better guess.
    if real and ("." not in host or sites.known_kind(sites.web_root(address, real), "")):
        return real
    return None
