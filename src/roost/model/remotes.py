"""The addresses of remote repositories, in the spellings that git takes."""

import re
from urllib.parse import unquote

_URL = re.compile(
    r"(?P<scheme>[a-z][a-z0-9+.-]*)://(?:(?P<user>[^/]*)@)?"
    r"(?P<host>\[[^\]/]*\]|[^/:]*)(?::(?P<port>[^/]*))?(?P<path>/.*)?",
    re.IGNORECASE | re.DOTALL,
)
# As for git, a slash before the first colon makes it a local path.
_SCP = re.compile(r"(?:[^/:]+@)?(?P<host>\[[^\]/]+\]|\w[\w.-]*):(?P<path>.+)")
_CREDENTIALS = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]{0,30})://(?P<user>[^/\s]*)@", re.IGNORECASE)


def is_url(text: str) -> bool:
    """Whether git would take `text` for a remote's address, and not for a folder."""
    return bool(_URL.fullmatch(text) or _SCP.fullmatch(text))


def is_on_a_host(url: str) -> bool:
    """Whether git would reach it over a network, and not as a folder or through a helper program."""
    if match := _URL.fullmatch(url):
        return match["scheme"] in ("https", "http", "ssh", "git") and bool(match["host"])
    match = _SCP.fullmatch(url)
    return bool(match and match["host"].lower() != "file" and not match["path"].startswith((":", "//")))


def remote_key(url: str) -> str:
    """What all spellings of one repository's address share, such as "github.com/acme/app"."""
    host, path = host_and_path(url)
    path = path.rstrip("/").removesuffix(".git").rstrip("/")
    # Forges ignore the case of a path; file systems may not.
    return f"{host}/{path.lstrip('/')}".lower() if host else path


def without_credentials(url: str) -> str:
    """`url`, or any text with addresses in it, with no password or token. An SSH user name stays."""

    def public_part(match: re.Match[str]) -> str:
        user = match["user"].partition(":")[0] + "@" if "ssh" in match["scheme"].lower() else ""
        return f"{match['scheme']}://{user}"

    return _CREDENTIALS.sub(public_part, url)


def name_from(url: str) -> str:
    """The repository's own name: "app" for git@github.com:acme/app.git."""
    host, path = host_and_path(url)
    return path.rstrip("/").removesuffix(".git").rstrip("/").rpartition("/")[2] or host or "project"


def host_and_path(url: str) -> tuple[str, str]:
    if match := _URL.fullmatch(url):
        # The port is dropped because one repository has different ones for SSH and HTTPS.
        if match["scheme"].lower() == "file":
            return "", unquote(match["path"] or "")
        return match["host"], unquote((match["path"] or "").partition("?")[0])
    if match := _SCP.fullmatch(url):
        return match["host"], match["path"]
    return "", url
