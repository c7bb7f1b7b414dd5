"""Vaults."""

from typing import NotRequired

from typing_extensions import TypedDict

from roost.model.vaults import VaultKind
from roost.wire.server import Problem
from roost.wire.shapes import request


class Vault(TypedDict):
    name: str
    kind: VaultKind  # roost's own are always read-only
    path: str
    description: str
    url: str | None
    ssh_key: str | None
    obsidian: bool  # a clone can be one too
    refreshed_at: str | None
    refresh_failure: str | None  # of the last try; it can still be used
    problem: Problem | None  # why no launch can have it
    shared: bool  # with its owner's organization, to be read
    shared_by: str | None  # its owner's name, if that is someone else


class RemovedVault(TypedDict):
    name: str
    path: str
    kept: bool  # its folder: always a user's own, and a clone if it holds work that isn't pushed


@request
class VaultRequest(TypedDict):
    source: str  # a folder's full path, or a git URL
    name: NotRequired[str | None]
    description: NotRequired[str]
    ssh_key: NotRequired[str | None]
    environment: NotRequired[dict[str, str] | None]


@request
class RefreshVaultRequest(TypedDict, total=False):
    environment: dict[str, str] | None


@request
class ShareVaultRequest(TypedDict):
    shared: bool
