"""Finding the user's token for one host. None that was meant for another is ever taken."""

import base64
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from roost.forges.sites import Site, host_of, is_githubs_own
from roost.git import personal
from roost.git.program import Git
from roost.model.errors import Refusal
from roost.model.forges import Kind

_FIT_FOR_A_HEADER = re.compile(r"[!-~]+")
_GITHUBS_OWN = ("GH_TOKEN", "GITHUB_TOKEN")
# Variables that hold a token, and those that say which host it is for.
_VARIABLES: dict[Kind, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "github": (("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"), ("GH_HOST",)),
    "gitlab": (("GITLAB_TOKEN", "GITLAB_ACCESS_TOKEN"), ("GITLAB_HOST", "GL_HOST", "GITLAB_URI")),
    "gitea": (("GITEA_TOKEN",), ("GITEA_HOST", "GITEA_URL")),
}
_PROGRAMS = {"github": "gh", "gitlab": "glab"}


@dataclass(frozen=True)
class Token:
    secret: str = field(repr=False)
    user: str | None = None  # if the secret may be a password

    @property
    def authorization(self) -> str:
        if self.user:
            return "Basic " + base64.b64encode(f"{self.user}:{self.secret}".encode()).decode()
        return f"Bearer {self.secret}"


def find_token(
    site: Site, git_dir: str, url: str, environment: Mapping[str, str], timeout: float
) -> Token | None:
    """From a variable, else the login of gh or glab, else what git itself has for the host."""
    if personal.is_personal(environment):
        return Token(own) if (own := personal.token_in(environment, _web_of(site))) else None
    secret = _from_variables(site, environment) or _from_login(site, environment, timeout)
    token = Token(secret) if secret else _from_git(site, git_dir, url, environment, timeout)
    if token and not token.user and not _FIT_FOR_A_HEADER.fullmatch(token.secret):
        raise Refusal(
            f"The token for {site.host} has spaces or other odd characters in it.",
            how_to_sign_in(site, environment),
        )
    return token


def how_to_sign_in(site: Site, environment: Mapping[str, str]) -> str:
    if personal.is_personal(environment):
        return personal.how_to_connect(_web_of(site))
    (token, *_), (host, *_) = _VARIABLES[site.kind]
    if site.host == "github.com":
        variables = _GITHUBS_OWN[0]
    elif site.host == "gitlab.com":
        variables = token
    else:
        variables = f"{_GITHUBS_OWN[0] if is_githubs_own(site.host) else token} and {host}={site.host}"
    if program := _PROGRAMS.get(site.kind):
        return f"Run `{program} auth login --hostname {site.host}`, or set {variables}."
    return f"Set {variables}."


def _web_of(site: Site) -> str:
    return f"{site.api.partition(':')[0]}://{site.host}"


def _from_variables(site: Site, environment: Mapping[str, str]) -> str | None:
    tokens, hosts = _VARIABLES[site.kind]
    named = next((host_of(environment[name]) for name in hosts if environment.get(name)), None)
    if site.kind == "github" and is_githubs_own(site.host):
        tokens, meant_for = _GITHUBS_OWN, named if named and is_githubs_own(named) else "github.com"
    elif site.kind == "gitlab":
        meant_for = named or "gitlab.com"
    else:
        meant_for = named or (site.host if site.is_chosen else "")
    found = (environment.get(name, "").strip() for name in tokens)
    return next(filter(None, found), None) if meant_for == site.host else None


def _from_login(site: Site, environment: Mapping[str, str], timeout: float) -> str | None:
    if site.kind not in _PROGRAMS:
        return None
    # Both programs would answer with a token from a variable, whichever host they were asked about.
    bare = {name: value for name, value in environment.items() if not name.endswith("_TOKEN")}
    try:
        done = subprocess.run(
            [_PROGRAMS[site.kind], "auth", "git-credential", "get"],
            input=_question(site),
            env=bare | {"GH_NO_UPDATE_NOTIFIER": "1", "GLAB_CHECK_UPDATE": "false"},
            cwd="/",
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return _fields(done.stdout).get("password")


def _from_git(
    site: Site, git_dir: str, url: str, environment: Mapping[str, str], timeout: float
) -> Token | None:
    if url.startswith(("http://", "https://")) and host_of(url) == site.host and urlsplit(url).password:
        user, secret = unquote(urlsplit(url).username or ""), unquote(urlsplit(url).password or "")
    else:
        filled = Git.of(git_dir, environment).attempt(
            "credential", "fill", stdin=_question(site), timeout=timeout
        )
        user, secret = (_fields(filled.output).get(name, "") for name in ("username", "password"))
    return Token(secret, user if site.kind == "gitea" else None) if secret else None


def _question(site: Site) -> bytes:
    """In the protocol of git's credential helpers."""
    return f"protocol={site.api.partition(':')[0]}\nhost={site.host}\n\n".encode()


def _fields(answer: bytes) -> dict[str, str]:
    lines = (line.partition("=") for line in answer.decode(errors="replace").splitlines())
    return {name: value for name, _, value in lines}
