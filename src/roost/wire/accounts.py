"""What a person has connected to the server. No shape that the server sends has a secret."""

from typing import NotRequired

from typing_extensions import TypedDict

from roost.wire.shapes import request


class Provider(TypedDict):
    name: str
    title: str
    takes_a_key: bool  # False for a login, which `roost account connect` makes
    connected_at: str | None
    problem: str | None  # why it must be connected again


class GitToken(TypedDict):
    site: str  # such as "https://github.com"
    connected_at: str
    problem: str | None


class SshKey(TypedDict):
    public: str
    problem: str | None


class Dotfile(TypedDict):
    path: str
    size: int


class Account(TypedDict):
    needed: bool  # False for someone alone on their own machine, who has connected nothing
    providers: list[Provider]  # those that roost knows, and any other that is connected
    git_author: str | None  # None for the server's own user, whose git goes by the machine's set-up
    ssh_key: SshKey | None
    tokens: list[GitToken]
    dotfiles: list[Dotfile]


@request
class ProviderRequest(TypedDict):
    name: str  # a provider's, or that of the variable for its key
    secret: str  # for codex, the auth.json of a login that nothing else will use again


@request
class AuthorRequest(TypedDict):
    author: str  # `Name <address>`; empty for the default


@request
class GitTokenRequest(TypedDict):
    host: str
    token: str


@request
class UploadedFile(TypedDict):
    path: str  # below the home
    content: str  # in base64
    executable: NotRequired[bool]


@request
class DotfilesRequest(TypedDict):
    files: list[UploadedFile]
    replacing: NotRequired[list[str]]  # folders whose other files go
