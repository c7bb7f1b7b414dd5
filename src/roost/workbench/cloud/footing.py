"""What a cloud starts from. It sees only the remote, so all of that must be there."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass, replace

from roost.git import pushing, repository
from roost.git.pushing import Remote
from roost.model.changes import Snapshot
from roost.model.errors import Refusal
from roost.model.pull_requests import PullRequest
from roost.model.records import Checkout, Worktree
from roost.model.settings import FETCH_TIMEOUT
from roost.model.text import counted
from roost.workbench.bench import Workbench
from roost.workbench.pull_requests.reach import Reach, reach
from roost.workbench.worktrees.base import find_base
from roost.workbench.worktrees.origin import Origin
from roost.workbench.worktrees.wish import Wish


@dataclass(frozen=True)
class Footing:
    """The branches are as the remote names them."""

    remote: str
    base: str  # of the pull request
    branch: str  # to push to
    from_branch: str  # `branch` if that exists, else `base`
    start: str  # the tip of that
    pull_request: str | None = None  # a link to the one that `branch` has


async def remote_for(bench: Workbench, origin: Origin, wish: Wish, environment: Mapping[str, str]) -> Reach:
    if not origin.repository or origin.folder:
        raise Refusal(
            f"{origin.folder or origin.project.path} is not a git repository, and a cloud needs one.",
            hint="Run `git init` there and push it, or leave out --open cloud.",
        )
    base = wish.base or (origin.checkout.branch if origin.checkout else None)
    if not (remotes := await asyncio.to_thread(pushing.remotes_for, origin.git_dir, None, base)):
        raise Refusal(
            f"{origin.project.name} has no remote, so a cloud has nowhere to get it from.",
            hint="Run `git remote add origin URL` and push it, or leave out --open cloud.",
        )
    return reach(bench, origin.project.id, origin.git_dir, remotes[0], environment)


async def as_the_remote_has_it(theirs: Reach, origin: Origin, wish: Wish) -> Wish:
    """For a new worktree. Against a base that lags, other people's commits would count as the change."""
    base = await asyncio.to_thread(find_base, origin, wish.base)
    name = await _branch_name(theirs, base.name)
    tip = await _require_pushed(theirs, name, base.commit)
    return wish if tip == base.commit else replace(wish, base=f"{theirs.remote.name}/{name}")


async def footing_of(
    theirs: Reach,
    worktree: Worktree,
    checkout: Checkout,
    now: Snapshot,
    known: PullRequest | None,
    *,
    is_new_branch: bool,
) -> Footing:
    """`known` is the worktree's latest pull request, whose branch may have another name there."""
    remote, branch = theirs.remote.name, now.branch
    if not branch or not now.head or not checkout.base:
        raise Refusal(f"{worktree.name} is on no branch.", hint="Choose a new worktree (--name).")
    if known and known.state == "open" and known.local_branch == branch:
        if known.fork or known.remote != remote:
            raise Refusal(
                f"#{known.number} comes from a fork, to which a cloud can't push.",
                hint="Work on it here, without --open cloud.",
            )
        tip = await _require_pushed(theirs, known.branch, now.head, branch)
        return Footing(remote, known.base, known.branch, known.branch, tip, known.url or None)
    base = await _branch_name(theirs, checkout.base)
    if branch == base:
        raise Refusal(f"{worktree.name} is on its base, {base}.", hint="Choose a new worktree (--name).")
    if await fetched_tip(theirs, branch):
        if is_new_branch:
            raise Refusal(
                f"{remote} already has a branch {branch}.",
                hint=f"Go on from it with --branch {branch}, or choose another name (--name).",
            )
        return Footing(remote, base, branch, branch, await _require_pushed(theirs, branch, now.head))
    tip = await _require_pushed(theirs, base, None)
    if await asyncio.to_thread(pushing.commits_beyond, checkout.git_dir, now.head, [tip]):
        raise _not_there(remote, branch)
    return Footing(remote, base, branch, base, tip)


async def fetched_tip(theirs: Reach, branch: str) -> str | None:
    timeout = theirs.settings[FETCH_TIMEOUT]

    def fetch(remote: Remote) -> str | None:
        if branch not in remote.tips([branch], timeout).commits:
            return None
        return repository.resolve(remote.git_dir, remote.track(branch, timeout))

    return await theirs.git(fetch)


async def _branch_name(theirs: Reach, base: str) -> str:
    git_dir = theirs.remote.git_dir
    if base in await asyncio.to_thread(repository.branches, git_dir):
        return base
    if await asyncio.to_thread(repository.resolve, git_dir, base) == base:
        raise Refusal(
            f"The base is the commit {base[:10]}, and a cloud starts from a branch.",
            hint="Name one that is pushed, with --base.",
        )
    return base.removeprefix(f"{theirs.remote.name}/")


async def _require_pushed(theirs: Reach, branch: str, commit: str | None, ours: str | None = None) -> str:
    """Returns the remote's tip. `ours` is the branch's name here, if that may differ."""
    remote, pushed = theirs.remote, branch if ours in (None, branch) else f"{ours}:{branch}"
    if not (tip := await fetched_tip(theirs, branch)):
        raise _not_there(remote.name, branch)
    if commit and (ahead := await asyncio.to_thread(pushing.commits_beyond, remote.git_dir, commit, [tip])):
        raise Refusal(
            f"{ours or branch} has {counted(ahead, 'commit')} that {remote.name} lacks, "
            "so the cloud would too.",
            hint=f"Run `git push {remote.name} {pushed}`, or start a new worktree with "
            f"--base {remote.name}/{branch}.",
        )
    return tip


def _not_there(remote: str, branch: str) -> Refusal:
    return Refusal(
        f"{branch} is not pushed to {remote}, so the cloud can't start from it.",
        hint=f"Run `git push {remote} {branch}`, or start a new worktree from another base (--base).",
    )
