"""Pushing a worktree's commit without ever overwriting other people's."""

import asyncio
from collections.abc import Mapping
from functools import partial

from roost.git import pushing, refs
from roost.git.pushing import Remote
from roost.model.errors import Denied, Refusal
from roost.model.records import Checkout, User, Worktree
from roost.model.settings import FETCH_TIMEOUT, PUSH_TIMEOUT
from roost.model.text import counted
from roost.workbench.access import authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import refs_of
from roost.workbench.events import announce
from roost.workbench.pull_requests.claims import claim, require_its_own
from roost.workbench.pull_requests.destination import Destination
from roost.workbench.pull_requests.reach import reach


async def push(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    checkout: Checkout,
    destination: Destination,
    commit: str,
    environment: Mapping[str, str],
) -> list[str]:
    """Returns notices. It is safe to repeat: it starts from what the remote has now."""
    authorize_steering(bench, actor, worktree)
    known = bench.read.pull_requests.latest(worktree.id)
    if known and known.state == "merged" and known.head == commit:
        return []  # it would bring back a branch that the merge deleted
    target = reach(bench, worktree.project_id, checkout.git_dir, destination.push_to, environment)
    settings, branch = target.settings, destination.branch

    def tip_of(remote: Remote) -> str | None:
        tip = remote.tips([branch], settings[FETCH_TIMEOUT]).commits.get(branch)
        if tip and not pushing.has(checkout.git_dir, tip):
            remote.fetch(f"refs/heads/{branch}", settings[FETCH_TIMEOUT])
        return tip

    tip = await target.git(tip_of)
    if not bench.place_kind(worktree.place).local:
        if tip:
            await require_its_own(bench, worktree, checkout, destination.local_branch)
        else:
            await claim(checkout, destination.local_branch, commit)
    if tip == commit:
        return []
    had = [
        snapshot.head
        for checkpoint in bench.read.checkpoints.of(worktree.id)
        if (snapshot := checkpoint.snapshots.get(checkout.id)) and snapshot.head
    ]
    theirs, dropped, new = await asyncio.to_thread(_compare, checkout, commit, tip, set(had))
    take_them = f"Take them in with `roost update {worktree.name} --from-remote`"
    if theirs and not new:
        return [f"{destination} has this work, and {counted(theirs, 'commit')} more. {take_them}."]
    if theirs:
        raise Refusal(
            f"{destination} has {counted(theirs, 'commit')} that {worktree.name} never had, "
            "and a push would overwrite that work.",
            hint=f"{take_them}. If it is unrelated work, rename this branch: "
            f"`git branch -m NAME` in `roost shell {worktree.name}`.",
        )

    # A later rebase may replace this commit before any checkpoint has it as its head.
    await asyncio.to_thread(refs.pin, checkout.git_dir, _pushed(checkout) + commit, commit)
    replacing = tip if dropped else None
    try:
        await target.git(
            lambda to: to.push(commit, branch, replacing=replacing, timeout=settings[PUSH_TIMEOUT])
        )
    except Refusal as refusal:
        if known and known.fork == destination.push_to and isinstance(refusal, Denied):
            raise Denied(
                f"You may not push to {destination}, the fork that #{known.number} comes from.",
                hint="Ask its author to allow edits by maintainers. For a pull request of your own, "
                f"run `git switch -c NAME` in `roost shell {worktree.name}` and land again.",
            ) from refusal
        # The push of a server that was killed may have got there first.
        if await target.git(tip_of) != commit:
            raise
    async with bench.store.write() as db:
        announce(
            db,
            bench.now(),
            actor,
            "worktree.pushed",
            worktree,
            branch=branch,
            commit=commit,
            replaced=replacing,
        )
    if replacing:
        return [f"The branch was rewritten, so the push replaced {replacing[:10]} with --force-with-lease."]
    return []


def _compare(checkout: Checkout, commit: str, tip: str | None, had: set[str]) -> tuple[int, int, int]:
    """How many of the remote's commits the worktree never had and no longer has, and how many it adds."""
    if not tip:
        return 0, 0, 1
    beyond = partial(pushing.commits_beyond, checkout.git_dir)
    pushed = refs.pinned(checkout.git_dir, _pushed(checkout)).values()
    return beyond(tip, [commit, *had, *pushed]), beyond(tip, [commit]), beyond(commit, [tip])


def _pushed(checkout: Checkout) -> str:
    return f"{refs_of(checkout)}pushed/"
