"""The environment in which git runs for a person who is not this machine's user.

It has their author and credentials, and shuts out the machine user's. Secrets are only in its variables.
"""

import os
import re
from collections.abc import Mapping

from roost.git.program import Git
from roost.model.errors import Denied
from roost.model.remotes import without_credentials
from roost.model.variables import author_variables

_AUTHOR, _SSH_KEY, _SITES, _TOKEN = "ROOST_GIT_AUTHOR", "ROOST_SSH_KEY", "ROOST_SITES", "ROOST_TOKEN_{}"
_OF_THE_MACHINE = ("PATH", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM")  # where its programs and settings are
_GIVE_TOKEN = r"""!f() { printf 'username=oauth2\npassword=%%s\n' "$%s"; }; f"""
# ssh finds ~/.ssh by the user's id and not by HOME, so each of its files is named or switched off.
# It takes a key only from a file, which lasts as long as the connection.
_SSH = rf"""f() {{
    test -n "${_SSH_KEY}" || {{ echo 'Permission denied (no key).' >&2; return 255; }}
    mkdir -p "$HOME" && cd "$HOME" && key=$(mktemp .key-XXXXXX) || return
    trap 'rm -f "$key"' EXIT; trap 'exit 1' HUP INT TERM PIPE
    printf '%s\n' "${_SSH_KEY}" >"$key"
    ssh -F /dev/null -i "$key" -o IdentitiesOnly=yes -o IdentityAgent=none -o BatchMode=yes \
        -o PreferredAuthentications=publickey -o UserKnownHostsFile=known_hosts \
        -o StrictHostKeyChecking=accept-new "$@"
}}; f"""
_WAYS_TO_A_REMOTE = r"^(remote\..*\.(url|pushurl)|url\..*|http\.(.*\.)?(extraheader|cookiefile|sslcert))$"


def environment(home: str, author: str, ssh_key: str | None, tokens: Mapping[str, str]) -> dict[str, str]:
    """`home` is a folder of that person's alone. `tokens` are by site, such as "https://github.com"."""
    settings = {"credential.helper": "", "commit.gpgSign": "false", "push.gpgSign": "false"}
    variables = {
        **{name: os.environ[name] for name in _OF_THE_MACHINE if name in os.environ},
        "HOME": home,
        "LANG": "C.UTF-8",
        "GIT_ALLOW_PROTOCOL": "https:http:ssh:git",
        "GIT_SSH_COMMAND": _SSH,
        "GIT_SSH_VARIANT": "ssh",
        _AUTHOR: author,
        _SSH_KEY: ssh_key or "",
        _SITES: " ".join(tokens),
    }
    for number, (site, token) in enumerate(tokens.items()):
        variables[name := _TOKEN.format(number)] = token
        settings[f"credential.{site}.helper"] = _GIVE_TOKEN % name
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables | {"GIT_CONFIG_COUNT": str(len(settings))}


def is_personal(variables: Mapping[str, str] | None) -> bool:
    return _AUTHOR in (variables or ())


def author_in(variables: Mapping[str, str]) -> dict[str, str]:
    """As git's variables. Empty for the machine's user."""
    return author_variables(variables.get(_AUTHOR, ""))


def token_in(variables: Mapping[str, str], url: str) -> str | None:
    sites = variables[_SITES].split()
    return variables[_TOKEN.format(sites.index(site))] if (site := site_of(url)) in sites else None


def site_of(url: str) -> str:
    scheme, _, rest = without_credentials(url).lower().partition("://")
    return f"{scheme}://{rest.partition('/')[0]}".removesuffix(":443" if scheme == "https" else ":80")


def how_to_connect(url: str) -> str:
    if re.match(r"https?://", url, re.IGNORECASE):
        return f"Run `roost account token {site_of(url).removeprefix('https://')}`, with a token that may."
    return "Run `roost account ssh-key`, and add that key to your account on the host."


def require_no_login_of_its_own(git: Git) -> None:
    """The machine's user may have shared a repository that signs in as them, whoever runs git in it."""
    if not is_personal(git.environment):
        return
    entries = (git.ask("config", "--local", "-z", "--get-regexp", _WAYS_TO_A_REMOTE) or "").split("\0")
    if any(each.startswith("http.") or without_credentials(each) != each for each in entries):
        raise Denied(
            "The project's repository has its owner's login in its git settings, which serves nobody else.",
            hint="Ask them to take it out of the remote's address, and to use a credential helper.",
        )
