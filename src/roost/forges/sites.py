"""From a remote's address to its forge's API."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from roost.model.forges import Kind
from roost.model.remotes import host_and_path

if TYPE_CHECKING:
    import httpx

_PUBLIC: dict[str, Kind] = {
    "github.com": "github",
    "gitlab.com": "gitlab",
    "codeberg.org": "gitea",
    "gitea.com": "gitea",
}
_OTHER_NAMES = {
    "ssh.github.com": "github.com",
    "www.github.com": "github.com",
    "altssh.gitlab.com": "gitlab.com",
}
_API_PATHS: dict[Kind, str] = {"github": "/api/v3", "gitlab": "/api/v4", "gitea": "/api/v1"}
_PROBES: dict[Kind, str] = {"gitea": "version", "gitlab": "version", "github": "meta"}
_REPOSITORY = re.compile(r"(?!.*(^|/)\.\.?(/|$))[\w.+-]+(/[\w.+-]+)+", re.ASCII)


@dataclass(frozen=True)
class Site:
    kind: Kind
    api: str
    repository: str  # such as "acme/app"
    is_chosen: bool = False  # the user has set `api`

    @property
    def host(self) -> str:
        """That people sign in to, with any port."""
        host = host_of(self.api)
        return host.removeprefix("api.") if is_githubs_own(host.removeprefix("api.")) else host


def host_of(url_or_host: str) -> str:
    text = url_or_host.strip().lower().rpartition("://")[2].partition("/")[0].rpartition("@")[2]
    return text.removesuffix(":443")


def is_githubs_own(host: str) -> bool:
    return host == "github.com" or host.endswith(".ghe.com")


def is_repository(path: str) -> bool:
    return bool(_REPOSITORY.fullmatch(path))


def web_root(address: str, host: str | None = None) -> str | None:
    """`host` is what an alias of ssh's stands for. None for a folder."""
    if address.lower().startswith(("http://", "https://")):
        scheme, name = address.partition(":")[0].lower(), host_of(address)
    else:
        scheme, name = "https", (host or host_and_path(address)[0]).lower()
    name = _OTHER_NAMES.get(name, name)
    return f"{'https' if name in _PUBLIC else scheme}://{name}" if name else None


def known_kind(root: str | None, api: str) -> Kind | None:
    host = host_of(api or root or "").removeprefix("api.")
    by_path = (kind for kind, path in _API_PATHS.items() if api.rstrip("/").endswith(path))
    return "github" if is_githubs_own(host) else _PUBLIC.get(host) or next(by_path, None)


def site_of(kind: Kind, address: str, root: str | None, api: str) -> Site | None:
    """`api` is the setting. A forge may be served from below its host's top, and its paths then start so."""
    path = host_and_path(address)[1].strip("/").removesuffix(".git")
    above, repository = "", path
    if kind != "gitlab":
        *folders, owner, name = ["", "", *path.split("/")]
        above, repository = "".join(f"/{each}" for each in folders if each), f"{owner}/{name}"
    elif api:
        below = urlsplit(api).path.strip("/").removesuffix("api/v4")
        repository = path.removeprefix(below)
    if not is_repository(repository):
        return None
    if api or not root:
        return Site(kind, api.rstrip("/"), repository, is_chosen=True) if api else None
    if kind == "github" and is_githubs_own(host_of(root)):
        return Site(kind, f"https://api.{host_of(root)}", repository)
    return Site(kind, root + above + _API_PATHS[kind], repository)


async def probe(client: "httpx.AsyncClient", address: str, root: str) -> Site | None:
    """Ask the remote's own host what it is. `client` has no credentials."""
    for kind, path in _PROBES.items():
        site = site_of(kind, address, root, "")
        if site and _is_answer_of(kind, await client.get(f"{site.api}/{path}")):
            return site
    return None


def _is_answer_of(kind: Kind, answer: "httpx.Response") -> bool:
    """Even one that wants a sign-in for everything refuses in its own way."""
    if any(name.startswith(f"x-{kind}-") for name in answer.headers):
        return True
    signs = {
        "gitea": r'^\{"version":|/api/swagger"|Only signed in user',
        "gitlab": r'"revision":|"message": ?"401 Unauthorized"',
        "github": r'"installed_version":|docs\.github\.com',
    }
    return "json" in answer.headers.get("content-type", "") and bool(re.search(signs[kind], answer.text))
