"""What `roost pull` takes to the user's own clone."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from roost.git import bundles, parcels
from roost.model.changes import Snapshot
from roost.model.errors import Invalid, Refusal
from roost.model.records import User, Worktree
from roost.model.remotes import remote_key
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import catch_up
from roost.workbench.worktrees.workspace import workspace_of

_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


@dataclass(frozen=True)
class Parcel:
    commit: str
    snapshot: Snapshot
    bundle: bytes


async def pack_change(
    bench: Workbench, actor: User, worktree: Worktree, held: Sequence[str], origin: str | None
) -> Parcel:
    """`held` are commits that the receiving clone has, and `origin` is its remote."""
    project = authorize_in(bench, actor, "see", worktree.project_id)
    if not all(map(_COMMIT.fullmatch, held)):
        raise Invalid("`have` holds something that is no commit's id.", hint="Give whole ids.")
    checkout = workspace_of(bench, worktree).only_checkout()
    shared = await asyncio.to_thread(parcels.known_commits, checkout.git_dir, held)
    own = bench.read.repositories.get(id=checkout.repository_id).origin
    if not shared and not (own and origin and remote_key(own) == remote_key(origin)):
        raise Refusal(
            f"This repository is no clone of {project.name}: it has another origin, and none of its commits.",
            hint=f"Run it in a clone of {own or project.name}.",
        )
    snapshot = (await catch_up(bench, actor, worktree)).snapshots[checkout.id]
    message = f"Uncommitted work in {worktree.name}"
    commit = await asyncio.to_thread(parcels.tip_with_files, checkout.git_dir, snapshot, message)
    bundle = await asyncio.to_thread(bundles.make, checkout.git_dir, [commit], without=shared)
    return Parcel(commit, snapshot, bundle)
