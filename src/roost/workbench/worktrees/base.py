"""What a new worktree starts from."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass

from roost.git import remote, repository
from roost.model.errors import NotFound, Refusal
from roost.model.setting_types import Settings
from roost.model.settings import FETCH_TIMEOUT
from roost.workbench.worktrees.origin import Origin


@dataclass(frozen=True)
class Base:
    name: str  # a branch, followed as it moves; else the commit itself
    commit: str


async def refresh(
    origin: Origin, settings: Settings, environment: Mapping[str, str], notices: list[str]
) -> None:
    """Fetch a clone of roost's own. The user's checkout is theirs to fetch."""
    if origin.checkout and origin.far:
        notices.append(f"{origin.project.name} is a checkout on the server, which roost does not fetch.")
    if origin.checkout or not origin.repository:
        return
    try:
        await asyncio.to_thread(
            remote.fetch,
            origin.git_dir,
            environment=environment,
            ssh_key=origin.repository.ssh_key,
            timeout=settings[FETCH_TIMEOUT],
        )
    except Refusal as refusal:
        notices.append(f"Starting from what was last fetched. {refusal.message}")


async def mention_uncommitted(origin: Origin, base: Base, outside: Collection[str] = ()) -> list[str]:
    """A notice, or none. That git can't tell is no reason to refuse a launch."""
    checkout = origin.checkout
    if origin.far or not checkout or checkout.is_bare or base.name not in (checkout.branch, checkout.head):
        return []
    with suppress(Refusal):
        if await asyncio.to_thread(repository.has_uncommitted, checkout.top, outside):
            left = f"Uncommitted edits in {checkout.top} are not included"
            return [f"{left}; launch in that folder (--here) to work on them."]
    return []


def find_base(origin: Origin, wanted: str | None) -> Base:
    checkout, git_dir = origin.checkout, origin.git_dir
    if wanted:
        return _named(origin, wanted)
    if (branch := origin.far and origin.far.branch) and repository.resolve(
        git_dir, f"refs/remotes/origin/{branch}"
    ):
        return _named(origin, branch if checkout else f"origin/{branch}")
    if checkout and checkout.head:
        return Base(checkout.branch or checkout.head, checkout.head)
    if not checkout and (default := remote.default_branch(git_dir)):
        return _named(origin, default)
    raise Refusal(
        f"{origin.project.name} has no commit yet, so a worktree has nothing to start from.",
        hint="Make the first commit, or launch in your own folder (--here)."
        if checkout
        else "Push the first commit.",
    )


def _named(origin: Origin, wanted: str) -> Base:
    git_dir = origin.git_dir
    on_remote = repository.remote_branch(git_dir, wanted)
    if wanted in repository.branches(git_dir) and (origin.checkout or not on_remote):
        name, ref = wanted, f"refs/heads/{wanted}"
    elif on_remote:
        name, ref = on_remote, f"refs/remotes/{on_remote}"
    elif repository.resolve(git_dir, f"refs/remotes/{wanted}") and not set(wanted) & set("~^@"):
        name, ref = wanted, f"refs/remotes/{wanted}"
    else:
        name, ref = None, wanted  # HEAD~2 would mean something else tomorrow
    commit = repository.resolve(git_dir, ref, checkout=origin.checkout.top if origin.checkout else None)
    if not commit:
        raise NotFound(
            f"{origin.project.name} has no branch, tag or commit named {wanted}.",
            hint="Check the spelling of the base (--base), or fetch it first.",
        )
    return Base(name or commit, commit)
