"""What a starting server does first: finish or take back what was cut off, and follow what lives."""

import asyncio
import shutil
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path

from roost.model.errors import Refusal
from roost.model.records import Operation, Process
from roost.model.settings import CATCH_UP, COMMIT_TIMEOUT
from roost.workbench.autopilot.flying import keep_flying
from roost.workbench.autopilot.landing import keep_landing_what_passed
from roost.workbench.autopilot.unblocking import keep_unblocking
from roost.workbench.bench import Workbench, log
from roost.workbench.chains.tending import keep_chains_up_to_date
from roost.workbench.checkpoints.automatic import watch_all_again
from roost.workbench.checkpoints.restore import finish_restore
from roost.workbench.checks.run import keep_checking
from roost.workbench.cloud.watching import watch_clouds
from roost.workbench.compare.start import settle_cut_off_comparisons
from roost.workbench.conflicts.forecast import keep_forecasting
from roost.workbench.conflicts.hand_over import hand_over_what_was_cut_off
from roost.workbench.conflicts.standing import recall
from roost.workbench.conflicts.update import finish_update
from roost.workbench.deadlines import meet_deadlines
from roost.workbench.disk.tidying import keep_tidying
from roost.workbench.homes.renewal import keep_logins_fresh
from roost.workbench.inbox.banner import stir_banners
from roost.workbench.inbox.notify import keep_notifying
from roost.workbench.incarnations.tending import keep_tending_workspaces
from roost.workbench.keep_awake import keep_awake
from roost.workbench.landing.automatic import keep_landing
from roost.workbench.landing.queue import settle_what_was_cut_off
from roost.workbench.landing.undo import settle_undoing
from roost.workbench.minding.watch import keep_minding
from roost.workbench.people.winding_down import keep_the_removed_out
from roost.workbench.processes.errands import see_through
from roost.workbench.processes.follow import follow
from roost.workbench.proposals.tending import keep_tending
from roost.workbench.pull_requests.poll import poll_pull_requests
from roost.workbench.scope.watching import keep_watching
from roost.workbench.services.running import take_up_services
from roost.workbench.sessions.idling import tend_chats
from roost.workbench.sessions.succession import give_up_on_successor
from roost.workbench.sessions.unstarted import forget_unstarted
from roost.workbench.setup.ahead import tend_spares
from roost.workbench.setup.remedies import take_up
from roost.workbench.trust.sightings import keep_looking
from roost.workbench.undo.expiry import expire_hourly
from roost.workbench.undo.undo import take_back
from roost.workbench.worktrees.create import take_back_worktree
from roost.workbench.worktrees.remove import call_off_removal, finish_removal
from roost.workbench.worktrees.workspace import workspace_of


async def recover(bench: Workbench) -> None:
    """Runs before the first request, so it needs no locks, and no answer is out of date."""
    read = bench.read
    for session in read.sessions.live([project.id for project in read.projects.all()]):
        if not session.process_id:
            await _attempt("forget a session that never started", forget_unstarted(bench, session))
        elif (process := read.processes.get(id=session.process_id)).stopped_for == "successor":
            await _attempt(f"take back the restart of {session.id}", give_up_on_successor(bench, process))
    for worktree in read.worktrees.half_made():
        await _attempt(f"take back the worktree {worktree.name}", take_back_worktree(bench, worktree))
    for operation in reversed(read.operations.in_state("doing", "undoing")):
        await _attempt(operation.summary, _finish(bench, operation))
    await asyncio.to_thread(
        _remove_unfinished_clones, bench.home.path("clones"), {p.path for p in read.projects.all()}
    )

    await _attempt("settle the landings that were cut off", settle_what_was_cut_off(bench))
    await _attempt("settle the comparisons that were cut off", settle_cut_off_comparisons(bench))

    bench.in_background(bench.rounds.keep_calling())
    bench.in_background(keep_landing(bench, read.events.last_number()))
    live = read.processes.live()
    catching_up = [follow(bench, process) for process in live]
    with suppress(TimeoutError):
        async with asyncio.timeout(bench.settings.usable()[CATCH_UP]):
            for caught_up in catching_up:
                await caught_up.wait()
    watch_all_again(bench, {process.worktree_id for process in live})
    for process in live:
        if process.kind == "commit":
            bench.in_background(_keep_to_its_limit(bench, process))
    for run in read.setups.in_state("running"):
        bench.in_background(take_up(bench, run.worktree_id))
    take_up_services(bench)
    tend_spares(bench)
    recall(bench)
    bench.in_background(keep_forecasting(bench))
    bench.in_background(hand_over_what_was_cut_off(bench, read.operations.in_state("doing")))
    bench.in_background(expire_hourly(bench))
    bench.in_background(keep_tidying(bench))
    bench.in_background(poll_pull_requests(bench))
    bench.in_background(watch_clouds(bench))
    bench.in_background(keep_awake(bench))
    bench.in_background(meet_deadlines(bench))
    bench.in_background(keep_notifying(bench))
    bench.in_background(stir_banners(bench))
    bench.in_background(tend_chats(bench))
    bench.in_background(keep_tending_workspaces(bench))
    bench.in_background(keep_flying(bench))
    bench.in_background(keep_unblocking(bench))
    bench.in_background(keep_logins_fresh(bench))
    bench.in_background(keep_checking(bench))
    bench.in_background(keep_chains_up_to_date(bench))
    bench.in_background(keep_landing_what_passed(bench))
    bench.in_background(keep_minding(bench))
    bench.in_background(keep_tending(bench))
    bench.in_background(keep_looking(bench))
    bench.in_background(keep_watching(bench))
    bench.in_background(keep_the_removed_out(bench))


async def _keep_to_its_limit(bench: Workbench, commit: Process) -> None:
    """Whoever waited for it died with the last server."""
    settings = bench.settings_in_background(bench.read.worktrees.get(id=commit.worktree_id).project_id)
    with suppress(Refusal):  # it has ended just then
        await see_through(bench, commit.id, settings[COMMIT_TIMEOUT])


async def _finish(bench: Workbench, operation: Operation) -> None:
    workspace = workspace_of(bench, bench.read.worktrees.get(id=operation.worktree_id))
    if operation.kind == "land":
        await settle_undoing(bench, operation)
    elif operation.state == "undoing":
        await take_back(bench, operation)
    elif operation.kind == "update":
        await finish_update(bench, workspace, operation)
    elif operation.kind == "restore":
        await finish_restore(bench, workspace, operation)
    elif bench.read.processes.live(worktree_id=operation.worktree_id):  # it failed, and work went on there
        await call_off_removal(bench, operation)
    else:
        await finish_removal(bench, workspace, operation)


async def _attempt(what: str, step: Awaitable[None]) -> None:
    """One step that fails must not keep the server down."""
    try:
        await step
    except Refusal as refusal:
        log.warning("Can't %s: %s", what, refusal.message)


def _remove_unfinished_clones(folder: str, adopted: set[str]) -> None:
    for clone in Path(folder).glob("*"):
        # One with worktrees belongs to a database that was moved aside, and holds people's commits.
        if (
            str(clone) not in adopted
            and not (clone / "worktrees").exists()
            and not (clone / "refs/roost").exists()
        ):
            shutil.rmtree(clone, ignore_errors=True)
