"""Merging a proposal's specs into the project's, and moving its folder to the archive. No model is asked."""

import asyncio
import os
from collections.abc import Mapping
from datetime import UTC, datetime

from roost.git import folders
from roost.model import openspec
from roost.model.errors import Guarded, Refusal, refusal_for
from roost.model.names import slug
from roost.model.proposals import Archiving, Attempt, Problem, Proposal
from roost.model.records import Operation, Session, User
from roost.model.text import counted
from roost.store.queries import Queries
from roost.store.rows import UNNUMBERED
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.restore import undo_restore
from roost.workbench.checkpoints.take import take_checkpoint
from roost.workbench.incarnations.opening import require_open
from roost.workbench.proposals.judging import RETRY
from roost.workbench.proposals.plans import Plan, checkpoint_of, faults_now, plan_at, plan_now
from roost.workbench.proposals.standing import (
    Standing,
    last_run,
    move_to,
    proposal_lock,
    ready_for,
    standing_of,
    stop_short,
)
from roost.workbench.scope.watching import written_by_roost
from roost.workbench.services.lifetime import stop_services_if_deserted
from roost.workbench.sessions.archive import mark_archived
from roost.workbench.sessions.stop import stop
from roost.workbench.vaults.own import archived_proposals
from roost.workbench.worktrees.workspace import Workspace, open_workspace, require_no_commit_under_way


async def archive(bench: Workbench, actor: User, session: Session, *, force: bool) -> None:
    """`force` gets past unticked steps and failing checks, and never past a spec that can't be merged."""
    async with proposal_lock(bench, session.id):
        standing = ready_for(bench, actor, session, "archive")
        require_no_commit_under_way(bench, bench.read.worktrees.get(id=session.worktree_id))
        plan = await plan_now(bench, standing.proposal)
        if faults := await faults_now(bench, standing.proposal, plan):
            raise Refusal(openspec.faults_in_words(faults), hint=faults[0].hint)
        if not force:
            _require_finished(standing, plan)
        folder = await _free_folder(bench, standing.proposal)
        async with bench.store.write() as db:
            db.proposals.change(standing.proposal, archiving=Archiving(plan.checkpoint.number, folder))
            move_to(db, bench.now(), actor, session.id, "archiving")
        try:
            await finish_archiving(bench, standing_of(bench.read, session.id))
        except Refusal as refusal:
            await stop_short(bench, session.id, Problem(refusal.message, refusal.hint))
            raise


async def finish_archiving(bench: Workbench, standing: Standing) -> None:
    session, proposal, intent = standing.session, standing.proposal, standing.proposal.archiving
    assert intent
    owner = bench.read.users.get(id=session.owner_id)
    plan = await plan_at(bench, proposal, checkpoint_of(bench.read, proposal, intent.checkpoint))
    merged = await asyncio.to_thread(openspec.merged_specs, plan.around, proposal.change)
    specs = {path: None if text is None else _encoded(text) for path, text in merged.items()}
    await stop(bench, owner, session)
    async with open_workspace(bench, proposal.worktree_id) as workspace:
        top = workspace.worktree.path
        found = await take_checkpoint(bench, workspace, "before")
        _require_unedited(plan, merged, await plan_at(bench, proposal, found))
        await workspace.steward.rewrite(top, specs)
        await workspace.steward.move_folder(top, plan.folder, intent.folder)
        after = await take_checkpoint(bench, workspace, "change")
        async with written_by_roost(bench, archived_proposals(bench.home)):
            await asyncio.to_thread(_copy, plan, _in_the_vault(bench, workspace, proposal))
        async with bench.store.write() as db:
            db.operations.add(
                Operation(
                    number=UNNUMBERED,
                    owner_id=owner.id,
                    project_id=session.project_id,
                    worktree_id=session.worktree_id,
                    kind="archive_proposal",
                    summary=f"archive the proposal {proposal.change}",
                    state="done",
                    created_at=bench.now(),
                    session_id=session.id,
                    before=intent.checkpoint,
                    after=after.number,
                )
            )
            move_to(db, bench.now(), owner, session.id, "archived")
            mark_archived(bench, db, owner, db.sessions.get(id=session.id), archived=True)
        bench.in_background(stop_services_if_deserted(bench, session))


async def undo_archiving(bench: Workbench, workspace: Workspace, operation: Operation) -> None:
    assert operation.session_id
    standing, actor = (
        standing_of(bench.read, operation.session_id),
        bench.read.users.get(id=operation.owner_id),
    )
    session = standing.session

    def reopen(db: Queries) -> None:
        db.proposals.change(
            standing.proposal, archiving=None, attempt=Attempt(last_run=last_run(db, session.id))
        )
        if left := standing.progress.steps - standing.progress.ticked:  # it was archived by force
            problem = Problem(f"It has {counted(left, 'unticked step')}.", RETRY)
            move_to(db, bench.now(), actor, session.id, "executing", problem)
        else:
            move_to(db, bench.now(), actor, session.id, "execution_complete")
        mark_archived(bench, db, actor, session, archived=False)

    await undo_restore(bench, workspace, operation, reopen)
    async with written_by_roost(bench, archived_proposals(bench.home)):
        await asyncio.to_thread(folders.remove, _in_the_vault(bench, workspace, standing.proposal))


def _require_unedited(plan: Plan, merged: Mapping[str, str | None], now: Plan) -> None:
    """A repeat must neither overwrite an edit that was made since, nor merge a delta that is out of date."""
    deltas = (path for path in (*plan.around, *now.around) if path.startswith(f"{plan.folder}/specs/"))
    for path in (*merged, *deltas):
        if now.around.get(path) not in (plan.around.get(path), merged.get(path)):
            raise Refusal(
                f"{path} has been edited since the archiving began.",
                hint=f"Set your edit aside, make the file what it was in {plan.checkpoint.id}, and retry.",
            )


def _require_finished(standing: Standing, plan: Plan) -> None:
    anyway = "or archive it all the same (--force)."
    if unticked := openspec.unticked(plan.around, plan.change):
        raise Guarded(openspec.faults_in_words(unticked), hint=f"Have the open steps done, {anyway}")
    if standing.session.course.checks == "running":
        raise Guarded("Its checks are still running.", hint=f"Wait for them, {anyway}")
    if standing.session.course.checks == "failed":
        raise Guarded("Its checks have failed.", hint=f"Have that mended and check it again, {anyway}")


async def _free_folder(bench: Workbench, proposal: Proposal) -> str:
    """The disk is asked and not a checkpoint, since git may ignore the archive."""
    day, taken = datetime.fromtimestamp(bench.now(), UTC).astimezone().date(), list[str]()
    worktree = bench.read.worktrees.get(id=proposal.worktree_id)
    await require_open(bench, worktree)
    while True:
        folder = openspec.archive_folder(proposal.change, day, taken)
        if not await bench.place_for(worktree).steward.is_folder(os.path.join(worktree.path, folder)):
            return folder
        taken.append(folder)


def _in_the_vault(bench: Workbench, workspace: Workspace, proposal: Proposal) -> str:
    """Two worktrees may archive a change of one name on one day."""
    assert proposal.archiving
    name = f"{os.path.basename(proposal.archiving.folder)}-{proposal.session_id}"
    return os.path.join(archived_proposals(bench.home), slug(workspace.project.name), name)


def _copy(plan: Plan, folder: str) -> None:
    try:
        for path, text in plan.files.items():
            folders.write_whole(os.path.join(folder, path), _encoded(text))
    except OSError as error:
        raise refusal_for(error, folder) from None


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
