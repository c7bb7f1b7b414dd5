"""Bringing a worktree up to date, and undoing that."""

import asyncio
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from roost.git import refs, update_plans
from roost.git.program import Git
from roost.git.tips import Tip
from roost.git.update_plans import Plan
from roost.model.changes import Snapshot
from roost.model.errors import InATurn, Refusal
from roost.model.records import Checkpoint, Operation, Session, User, Worktree
from roost.model.text import listed
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.access import authorize_steering
from roost.workbench.accounts.environments import callers_of
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.take import keep_checkpoint, limits_of, take_checkpoint
from roost.workbench.conflicts.hand_over import hand_over
from roost.workbench.conflicts.plans import plan_of, plan_ref
from roost.workbench.conflicts.rest import require_at_rest, require_no_message_on_its_way
from roost.workbench.conflicts.sources import base_tip, remote_tip
from roost.workbench.events import Doer, announce
from roost.workbench.repos.members import members_of
from roost.workbench.variables.values import git_identity
from roost.workbench.worktrees.workspace import Workspace, open_workspace, workspace_of


@dataclass(frozen=True)
class Updated:
    source: str
    plan: Plan | None = None  # None if it was up to date
    operation: Operation | None = None
    handed_to: Session | None = None
    notices: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Rebase:
    """An update that leaves the worktree's own commits on `onto`, unless it meets a conflict."""

    head: str | None  # that it was worked out for
    onto: str
    title: str  # for commits that have to be folded into one
    with_intent: Callable[[Queries], None]
    unasked: bool


async def update(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    *,
    from_remote: bool,
    environment: Mapping[str, str] | None,
    remote: str | None = None,
) -> Updated:
    """Merges its base in or, with `from_remote`, its own branch on `remote`, or where that is pushed to."""
    authorize_steering(bench, actor, worktree)
    members = listed(each.name for each in members_of(bench.read, worktree.id))
    notices = [f"That is without {members}. Update each by its own name."] if members else []
    async with open_workspace(bench, worktree.id) as workspace:
        await require_at_rest(bench, workspace)
        branch = (
            (await take_checkpoint(bench, workspace, "change")).snapshots[workspace.checkouts[0].id].branch
        )
    callers = callers_of(bench, worktree.owner_id, os.environ if environment is None else environment)
    if from_remote:  # without the lock, since a fetch can be slow
        tip = await remote_tip(bench, workspace, branch, callers, remote)
    else:
        tip = await base_tip(bench, workspace, branch, callers, notices)
    updated = await merge_in(bench, actor, worktree, tip, callers, environment)
    return replace(updated, notices=[*notices, *updated.notices])


async def merge_in(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    tip: Tip,
    callers: Mapping[str, str],
    environment: Mapping[str, str] | None,
    rebase: Rebase | None = None,
) -> Updated:
    """`callers` says who its commits are by, and `environment` is for an agent that has to be resumed."""
    notices: list[str] = []
    async with open_workspace(bench, worktree.id) as workspace, bench.lock(f"turns {worktree.id}"):
        prepared = await _prepare(bench, workspace, tip, callers, rebase)
        if not prepared:
            return Updated(tip.name)
        before, commit, plan = prepared
        summary = f"update {worktree.name} from {tip.name}"
        intent = Operation(
            number=UNNUMBERED,
            owner_id=actor.id,
            project_id=worktree.project_id,
            worktree_id=worktree.id,
            kind="update",
            summary=summary,
            state="doing",
            created_at=bench.now(),
            before=before.number,
        )
        async with bench.store.write() as db:  # before any file moves, so a crash can be recovered from
            operation = db.operations.add(intent)
            if rebase:
                rebase.with_intent(db)
        doer: Doer = "roost" if rebase and rebase.unasked else actor
        operation = await _carry_out(bench, workspace_of(bench, worktree), operation, commit, plan, doer)
    checkout = workspace.only_checkout()
    after = bench.read.checkpoints.get(worktree_id=worktree.id, number=operation.after).snapshots[checkout.id]
    git = Git.of(checkout.git_dir)
    if behind := await asyncio.to_thread(update_plans.submodules_left_behind, git, plan, after):
        notices.append(f"Run `git submodule update --init` there, for {listed(behind)}.")
    agent = await hand_over(bench, operation, environment, notices) if plan.conflicted else None
    return Updated(tip.name, plan, operation, agent, notices)


async def finish_update(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    """After a crash. The files may have been edited since, so they are saved once more."""
    if operation.after is None:
        commit, plan = await plan_of(workspace, operation)
        await workspace.require_commit(workspace.only_checkout(), commit)
        await _drop_if_overtaken(bench, operation, plan, await _save(bench, workspace, plan.new.files))
        await _carry_out(
            bench, workspace, operation, commit, plan, bench.read.users.get(id=operation.owner_id)
        )


async def undo_update(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    commit, plan = await plan_of(workspace, operation)
    await workspace.require_commit(workspace.only_checkout(), commit)
    if operation.state == "done":
        await require_at_rest(bench, workspace)
        await _require_unmoved(bench, workspace, operation, plan)
    async with bench.store.write() as db:
        db.operations.change(operation, state="undoing")
    await _drop_if_overtaken(bench, operation, plan, await _save(bench, workspace, plan.old.files))
    await workspace.steward.take_update_back(workspace.only_checkout().path, commit)
    await take_checkpoint(bench, workspace, "restore")
    async with bench.store.write() as db:
        db.operations.change(operation, state="undone")
        actor = db.users.get(id=operation.owner_id)
        announce(
            db, bench.now(), actor, "worktree.restored", workspace.worktree, checkpoint=f"c{operation.before}"
        )


async def _prepare(
    bench: Workbench, workspace: Workspace, tip: Tip, environment: Mapping[str, str], rebase: Rebase | None
) -> tuple[Checkpoint, str, Plan] | None:
    """The checkpoint to go back to, and the plan with its commit. None if there is nothing to merge."""
    await require_at_rest(bench, workspace)
    checkout = workspace.only_checkout()
    author = _author(await git_identity(bench, workspace.project.id, checkout.git_dir, environment))
    await workspace.place.lend(checkout.git_dir, [tip.commit], checkout.id)
    before = await take_checkpoint(bench, workspace, "before")
    now = before.snapshots[checkout.id]
    if rebase:
        require_no_message_on_its_way(bench, workspace)
        if now.head != rebase.head:
            raise InATurn(f"{workspace.worktree.name} has just been committed to.", hint="Try again.")
    onto = (rebase.onto, rebase.title) if rebase else ()
    commit = await workspace.steward.plan_update(checkout.path, now, tip.commit, tip.name, author, onto)
    if not commit:
        return None
    await workspace.place.collect(checkout.path, commit, checkout.git_dir)
    await asyncio.to_thread(refs.pin, checkout.git_dir, plan_ref(checkout, before.number), commit)
    plan = await asyncio.to_thread(update_plans.read, Git.of(checkout.git_dir), commit)
    saved = await _save(bench, workspace, plan.new.files)
    if not await asyncio.to_thread(update_plans.still_fits, Git.of(checkout.git_dir), plan, saved):
        raise Refusal(
            f"{workspace.worktree.name} changed while the update was being prepared.",
            hint="Stop whatever writes to it, then try again.",
        )
    return before, commit, plan


async def _carry_out(
    bench: Workbench, workspace: Workspace, operation: Operation, commit: str, plan: Plan, doer: Doer
) -> Operation:
    """One that leaves a conflict stays `doing` until that is handed over."""
    try:
        await workspace.steward.update(workspace.only_checkout().path, commit)
        after = await take_checkpoint(bench, workspace, "update")
    except Refusal as refusal:
        raise await _give_up(bench, workspace, operation, refusal) from None
    async with bench.store.write() as db:
        told = {"source": plan.source, "conflicts": plan.conflicted}
        announce(db, bench.now(), doer, "worktree.updated", workspace.worktree, **told)
        return db.operations.change(
            operation, state="doing" if plan.conflicted else "done", after=after.number
        )


async def _save(bench: Workbench, workspace: Workspace, files: str) -> Snapshot:
    """Checkpoints whatever going to `files` would overwrite."""
    checkout = workspace.only_checkout()
    saved = await workspace.steward.save_for_restore(checkout.path, files, **limits_of(workspace))
    latest = bench.read.checkpoints.latest(workspace.worktree.id)
    if not latest or latest.snapshots[checkout.id].tree != saved.tree:
        await keep_checkpoint(bench, workspace, {checkout.id: saved}, "before")
    return saved


async def _drop_if_overtaken(bench: Workbench, operation: Operation, plan: Plan, now: Snapshot) -> None:
    if now.branch != plan.branch or now.head not in (plan.old.head, plan.new.head):
        async with bench.store.write() as db:
            db.operations.change(operation, state="expired")
        raise Refusal(
            f"The branch {plan.branch} was moved or left in the middle of the update.",
            hint=f"Look at `git status` there. The checkpoint c{operation.before} has the files from before.",
        )


async def _give_up(bench: Workbench, workspace: Workspace, operation: Operation, cause: Refusal) -> Refusal:
    with suppress(Refusal):
        await undo_update(bench, workspace, operation)
        return Refusal(f"The update failed and was taken back: {cause.message}", cause.hint)
    if bench.read.operations.get(number=operation.number).state == "undoing":
        way_back = "`roost undo` puts the worktree back as it was."
    else:
        way_back = f"The checkpoint c{operation.before} has the files from before."
    return Refusal(f"The update stopped part of the way: {cause.message}", f"{cause.hint} {way_back}")


async def _require_unmoved(bench: Workbench, workspace: Workspace, operation: Operation, plan: Plan) -> None:
    def state(checkpoint: Checkpoint) -> object:
        return [(each.tree, each.head, each.branch) for each in checkpoint.snapshots.values()]

    left = bench.read.checkpoints.get(worktree_id=operation.worktree_id, number=operation.after)
    if state(await take_checkpoint(bench, workspace, "change")) != state(left):
        name = workspace.worktree.name
        raise Refusal(
            f"{name} has changed since that update.",
            hint=f"To go back all the same, run `roost restore {name} c{operation.before}`, "
            f"then `git reset {plan.old.head[:12]}` there.",
        )


def _author(user: Mapping[str, str]) -> tuple[str, str]:
    """The commits go on the user's branch, so they are the user's."""
    return user.get("GIT_AUTHOR_NAME", "roost"), user.get("GIT_AUTHOR_EMAIL", "roost@localhost")
