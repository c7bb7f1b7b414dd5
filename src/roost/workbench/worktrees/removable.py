"""What keeps a worktree from being removed."""

import asyncio

from roost.git import diffs
from roost.model.changes import FileChange, Snapshot
from roost.model.errors import Guarded, Refusal
from roost.model.records import Checkout, Worktree
from roost.model.text import listed
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.forks import base_of, start_in_its_chain
from roost.workbench.checkpoints.take import latest_files
from roost.workbench.incarnations.standing import is_at_hand
from roost.workbench.opening.whereabouts import where_it_is
from roost.workbench.worktrees.workspace import Workspace


def require_no_errand_or_shell(bench: Workbench, worktree: Worktree) -> None:
    live = bench.read.processes.live(worktree_id=worktree.id)
    has_errand = any(process.kind in ("setup", "check", "commit") for process in live)
    checks = bench.read.trials.find(worktree_id=worktree.id, is_settled=False)
    if has_errand or checks or bench.read.landings.under_way(worktree_id=worktree.id):
        raise Refusal(
            f"{worktree.name} is being set up, checked or landed.", hint="Try again once that is over."
        )
    if any(process.kind == "shell" for process in live):
        raise Refusal(
            f"A shell is open in {worktree.name}.",
            hint=f"Go back to it with `roost shell {worktree.name}`, and exit it.",
        )


def require_idle(bench: Workbench, worktree: Worktree) -> None:
    """Services and an editor may be running: they end with it."""
    require_no_errand_or_shell(bench, worktree)
    for process in bench.read.processes.live(worktree_id=worktree.id):
        if process.session_id:
            raise Refusal(
                f"The session {process.session_id} is live in {worktree.name}.",
                hint=f"Run `roost stop {process.session_id}` first.",
            )
    for session in bench.read.sessions.of(worktree.id) if worktree.parent_id else ():
        if session.live and (session.is_in_turn or not session.harness):
            raise Refusal(
                f"The session {session.id} is still working in {worktree.name}.",
                hint=f"Wait for it, or run `roost stop {session.id}` first.",
            )


async def require_saved(bench: Workbench, workspace: Workspace, named: str, *, force: bool) -> None:
    """`named` is the worktree that the user asked to remove: this one, or its parent."""
    if not is_at_hand(bench, workspace.worktree) and not bench.read.checkpoints.latest(workspace.worktree.id):
        return  # no workspace ever came up for it
    try:
        checkpoint = await latest_files(bench, workspace, to_remove=True)
    except Refusal as refusal:
        if force:
            return  # where files last, the trash keeps the folder as it is, whatever git makes of it
        if workspace.incarnation:
            raise Guarded(
                f"{workspace.worktree.name} may have work that no checkpoint holds. {refusal.message}",
                hint=f"{refusal.hint} `roost worktrees rm {named} --force` would lose that work for good.",
            ) from None
        raise Guarded(refusal.message, refusal.hint) from None
    if force:
        return
    for session in bench.read.sessions.of(workspace.worktree.id):
        if session.stage == "open" and not session.archived and (session.cloud or session.course.in_app):
            raise Guarded(
                f"{where_it_is(session)} Its work comes to {named}.",
                hint=f"Run `roost close {session.id}` first, or `roost worktrees rm {named} --force`, "
                "which can be undone.",
            )
    unsaved: list[str] = []
    for checkout in workspace.checkouts:
        snapshot = checkpoint.snapshots[checkout.id]
        unsaved += await asyncio.to_thread(_unsaved, checkout, snapshot)
        unsaved += (f"{left.path} ({left.reason})" for left in snapshot.left_out)
        unsaved += await asyncio.to_thread(_unsaved_on_its_branch, checkout, snapshot)
    name = workspace.worktree.name
    undone = "which can be undone" + " as far as its latest checkpoint goes" * bool(workspace.incarnation)
    if unsaved:
        by_hand = workspace.place.local and not workspace.worktree.parent_id
        remedy = "Push or merge it" if by_hand else f"Land it with `roost land {name}`"
        raise Guarded(
            f"{name} has work that is neither on origin nor in its base: {listed(unsaved)}.",
            hint=f"{remedy}, or run `roost worktrees rm {named} --force`, {undone}.",
        )
    has_its_own = not workspace.place.local and is_at_hand(bench, workspace.worktree)
    for checkout in workspace.checkouts if has_its_own else ():
        if aside := await workspace.steward.work_set_aside(checkout.path):
            raise Guarded(
                f"{name} has work in its own repository that would go with it: {listed(aside)}.",
                hint=f"See to it in `roost shell {name}`, or run `roost worktrees rm {named} --force`, "
                f"{undone}.",
            )


def _unsaved(checkout: Checkout, snapshot: Snapshot) -> list[str]:
    start = start_in_its_chain(checkout, snapshot) or checkout.started_at
    changes = diffs.unsaved(checkout.git_dir, snapshot, base_of(checkout, snapshot), start)
    return [_with_line_counts(change) for change in changes]


def _unsaved_on_its_branch(checkout: Checkout, snapshot: Snapshot) -> list[str]:
    """The branch that roost made goes with the worktree, even when the checkout has moved off it."""
    if not checkout.made_branch or not checkout.branch:
        return []
    tip = diffs.left_behind(checkout.git_dir, checkout.branch, snapshot.head)
    return [f"{change} on {checkout.branch}" for change in _unsaved(checkout, tip)] if tip else []


def _with_line_counts(change: FileChange) -> str:
    counts = "binary" if change.added is None else f"+{change.added} -{change.removed}"
    return f"{change.path} ({counts})"
