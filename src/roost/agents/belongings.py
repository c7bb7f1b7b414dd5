"""What a harness takes from its user's machine to a place where it has a home of its own."""

import posixpath
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from roost.agents.chatgpt import ChatGptLogin
from roost.agents.documents import Document, text_at
from roost.model.options import Options

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
PROXIES = (*_PROXIES, *map(str.lower, _PROXIES))
CERTIFICATES = ("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE")
# Seconds before an access token ends at which it is renewed. Claude Code won't do it much sooner.
RENEW_WITHIN = 290

_FROM_ELSEWHERE = ".elsewhere"


@dataclass(frozen=True)
class AccountUse:
    """How a harness goes with the accounts that a person has connected to the server."""

    one_of: tuple[str, ...] = ()  # it needs one of these providers, and gets the first; with none, all
    variables: tuple[str, ...] = ()  # each would sign it in, perhaps as someone else
    signs_in_inside: bool = False  # it starts with no login, and can be given one in its terminal


@dataclass(frozen=True)
class Move:
    """A file has the same place in the private home as in the user's."""

    options: Options
    users_home: str
    private_home: str
    worktree: str
    user_checkout: str | None
    given: Mapping[str, str]  # the project's and the Agent's variables, which arrive in any case
    dotfiles: Collection[str]  # paths below the home that the user wants whole
    now: float
    connected: Collection[str] = ()  # the variables that have the keys of the user's connected accounts
    chatgpt: ChatGptLogin | None = None  # a connected login, to be lent

    def below_home(self, path: str) -> str:
        if path.startswith("~/"):
            path = self.users_home + path[1:]
        whole = PurePosixPath(posixpath.normpath(posixpath.join("/", path)))
        if whole.is_relative_to(self.users_home):
            return str(whole.relative_to(self.users_home))
        return f"{_FROM_ELSEWHERE}{whole}"

    def inside(self, path: str) -> str:
        return posixpath.normpath(f"{self.private_home}/{self.below_home(path)}")

    def takes_whole(self, path: str) -> bool:
        return any(map(PurePosixPath(self.below_home(path)).is_relative_to, self.dotfiles))

    def without(self, keys: Collection[str], settings: Document, path: str) -> Document:
        """`settings` are those of the file at `path`."""
        return {key: value for key, value in settings.items() if key not in keys or self.takes_whole(path)}


@dataclass(frozen=True)
class Belongings:
    """Its paths are those on the user's machine."""

    variables: tuple[str, ...] = ()  # shell patterns for their names
    file_variables: tuple[str, ...] = ()  # each names a file, which comes along
    folder_variables: tuple[str, ...] = ()  # each names a folder, which has its counterpart
    files: Mapping[str, str] = field(default_factory=dict)  # path → what its counterpart says
    copies: tuple[str, ...] = ()  # files and folders that come as they are
    # Like `files`, but kept up to date while it runs. None takes one back. Never with a refresh token:
    # the first to use one of two copies would sign the other out.
    login: Mapping[str, str | None] = field(default_factory=dict)
    logins_left_behind: tuple[str, ...] = ()  # by provider


def keys_among(logins: Document, kind: str) -> tuple[Document, tuple[str, ...]]:
    """Of logins by provider: those whose type is `kind`, and the providers of the rest."""
    keys = {name: login for name, login in logins.items() if text_at(login, "type") == kind}
    return keys, tuple(sorted(logins.keys() - keys.keys()))
