"""Moving commits into a pod and out of it, as bundles."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import replace

from roost.git import bundles, loans, repository, scratch
from roost.model.checkouts import Loan
from roost.model.setting_types import Settings
from roost.model.settings import FETCH_TIMEOUT
from roost.places.kubernetes.layout import OURS
from roost.places.kubernetes.tenancy import Pod

# No bundle carries Git LFS's objects. Its filter, which the image or the dotfiles may set too, would fail
# a checkout, and leave a checkpoint with only a pointer to a new file.
WITHOUT_LFS = {
    **{f"filter.lfs.{command}": "" for command in ("process", "clean", "smudge")},
    "filter.lfs.required": "false",
}


async def lend(pod: Pod, git_dir: str, commits: Sequence[str], key: str, settings: Settings) -> str:
    """The pod's repository borrows from a copy of the objects, as a sandbox's does from the project's."""
    for commit in commits:
        await asyncio.to_thread(
            scratch.fetch_what_is_missing, git_dir, commit, os.environ, settings[FETCH_TIMEOUT]
        )
    lent = []
    for loan in await asyncio.to_thread(loans.describe, git_dir):
        copy = f"{OURS}/objects/{key}/{loan.folder}".rstrip("/")
        if await _bring_up_to_date(pod, copy, os.path.join(git_dir, loan.folder), loan, commits):
            lent.append(replace(loan, objects=f"{copy}/objects", settings={**loan.settings, **WITHOUT_LFS}))
    await pod.steward.borrow(borrower := f"{OURS}/git/{key}", lent, commits)
    return borrower


async def _bring_up_to_date(pod: Pod, copy: str, git_dir: str, loan: Loan, commits: Sequence[str]) -> bool:
    """Returns whether there is anything to lend. What a submodule has checked out may be on no branch."""
    if loan.folder or not commits:
        head = await asyncio.to_thread(repository.resolve, git_dir, "HEAD")
        commits = [head] if head else []
    if not commits:
        return False
    sent = pod.ledger.sent if pod.ledger else {}
    if not (tips := {*commits, *loan.refs.values()}).issubset(has := sent.get(copy, [])):
        bundle = await asyncio.to_thread(_bundle, git_dir, commits, sorted(tips), has)
        await pod.steward.import_bundle(copy, bundle)
        pod.note(sent={**sent, copy: sorted(tips)})
    return True


def _bundle(git_dir: str, commits: Sequence[str], tips: Sequence[str], has: Sequence[str]) -> bytes:
    return bundles.make(git_dir, commits, also=tips, without=bundles.those_kept(git_dir, has))
