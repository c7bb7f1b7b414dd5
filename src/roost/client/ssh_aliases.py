"""A remote's address as another machine would write it, which lacks this user's SSH configuration."""

import re

from roost import ssh
from roost.model.remotes import host_and_path

# As in `work` or `github.com-work`. A real name stays, since a forge may have a second host for SSH alone.
_ALIAS = re.compile(r"\w[\w-]*|\w[\w.-]*\.\w+-[\w-]+")
_SECONDS = 5


def without_alias(url: str) -> str:
    host, path = host_and_path(url)
    scheme, is_in_full, _ = url.partition("://")
    if (is_in_full and scheme != "ssh") or not _ALIAS.fullmatch(host):
        return url
    settings = ssh.settings_for(url.removesuffix(path).removesuffix(":"), _SECONDS)
    real, user, port = settings.get("hostname", host), settings.get("user"), settings.get("port")
    if real.lower() == host.lower() or ":" in real:
        return url
    if port == "22" and not is_in_full:
        return f"{user}@{real}:{path}"
    return f"ssh://{user}@{real}:{port}/{path.removeprefix('/')}"
