"""Setting a worktree up when that is due: at first, and after its lock files or its `[setup]` change."""

from collections import deque
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal, TypeAlias

from roost.model.errors import Refusal
from roost.model.project_file import Setup
from roost.model.records import User, Worktree
from roost.model.setups import SetupRun
from roost.model.steps import LaunchStep
from roost.model.text import as_lines, counted, listed, title_from
from roost.workbench.bench import Workbench
from roost.workbench.checkpoints.automatic import try_checkpoint, watch
from roost.workbench.incarnations.opening import require_open
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.processes.output import read_output
from roost.workbench.repos.members import members_of
from roost.workbench.setup.running import (
    OWN_RUN,
    STEP_STATES,
    await_verdict,
    copy_files,
    lock_of,
    locks_in,
    run_command,
    store_run,
)
from roost.workbench.steps import is_watched, report
from roost.workbench.trust.in_force import in_force
from roost.workbench.variables.values import git_identity
from roost.workbench.worktrees.workspace import open_workspace, workspace_of

# When it runs, besides when it has never run or is outdated.
Again: TypeAlias = Literal["never", "if_failed", "always"]

_UNDER_WAY = "Set-up under way"
_LAST_WORDS = 300  # characters


async def make_ready(
    bench: Workbench,
    actor: User,
    worktree_id: str,
    environment: Mapping[str, str],
    notices: list[str],
    *,
    again: Again = "never",
    new_members: Collection[Worktree] = (),
) -> None:
    """With its members, on whose set-up its own may build. The caller holds no worktree's lock.

    A failure is a notice and stops nothing: an agent may be just the one to mend it.
    """
    worktree, new = bench.read.worktrees.get(id=worktree_id), {each.id for each in new_members}
    await require_open(bench, worktree, environment)
    if is_watched():
        await _tell_what_it_gets(bench, worktree, environment)
    for member in members_of(bench.read, worktree_id):
        await set_up_member(bench, actor, member, environment, notices, again, is_new=member.id in new)
    await set_up(bench, actor, worktree, environment, notices, again)


async def make_ready_anew(
    bench: Workbench, actor: User, worktree: Worktree, callers: Mapping[str, str] | None
) -> None:
    """For what relies on the set-up of a launch, which a new workspace lacks. A failure is in the inbox."""
    if bench.incarnation_of(worktree):
        await require_open(bench, worktree, callers)
        if not bench.read.setups.find(worktree_id=worktree.top_id):
            environment = await environment_for_errands(bench, worktree.top_id, callers)
            await make_ready(bench, actor, worktree.top_id, environment, [])


async def set_up_member(
    bench: Workbench,
    actor: User,
    member: Worktree,
    environment: Mapping[str, str],
    notices: list[str],
    again: Again = "never",
    *,
    is_new: bool = True,
) -> None:
    said: list[str] = []
    await set_up(bench, actor, member, environment, said, again)
    notices += (f"{member.name}: {notice}" for notice in said)
    if is_new:  # the checkpoint is what their agent's work is compared with
        async with open_workspace(bench, member.id) as workspace:
            await try_checkpoint(bench, workspace, "change", None)
            if bench.read.processes.live(worktree_id=member.top_id):
                await watch(bench, workspace)


async def set_up(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    environment: Mapping[str, str],
    notices: list[str],
    again: Again,
) -> None:
    if worktree.borrowed:
        return
    found = in_force(bench, bench.read.projects.get(id=worktree.project_id))
    if found.fault:
        notices.append(f"The worktree was not set up. {found.fault}")
        return
    setup, before = found.file.setup, bench.read.setups.find(worktree_id=worktree.id)
    if not (setup.copy or setup.run or before):
        return
    if not await workspace_of(bench, worktree).steward.is_folder(worktree.path):
        return  # whatever needs it says so
    if before and before.state == "running":  # another's run, which serves this caller too
        if environment.get(OWN_RUN) == before.process_id:
            return  # it is the command that asks, as for a database to migrate, and would wait for itself
        report(LaunchStep(_UNDER_WAY, title_from(before.command or ""), skippable_in=worktree.id))
    async with lock_of(bench, worktree.id):
        last = bench.read.setups.find(worktree_id=worktree.id)
        if last and last.state == "running":  # nobody waits for it any more
            last = await await_verdict(bench, worktree, last, setup.timeout)
        if last and before and before.state == "running":
            report(LaunchStep(_UNDER_WAY, title_from(last.command or ""), STEP_STATES[last.state]))
        if again == "if_failed" and last != before:
            again = "never"
        run = await _bring_up_to_date(bench, actor, worktree, setup, last, environment, notices, again)
    if run.state == "failed" and again != "always":  # one who asks for the run is shown its log
        remedy = f"Read its log, retry it or skip it in the inbox, or with `roost setup {worktree.name}`."
        notices += (f"{run.problem} {await _last_words(bench, run)}".strip(), remedy)


async def _bring_up_to_date(
    bench: Workbench,
    actor: User,
    worktree: Worktree,
    setup: Setup,
    last: SetupRun | None,
    environment: Mapping[str, str],
    notices: list[str],
    again: Again,
) -> SetupRun:
    async def store(run: SetupRun) -> SetupRun:
        async with bench.store.write() as db:
            return store_run(bench, db, actor, run)

    before, has_failed = last, bool(last and last.state == "failed")
    if again == "always" or (has_failed and again == "if_failed"):
        last = None
    elif last and has_failed and not last.process_id:
        return last  # it was the copying, and the command is no use without the files
    to_copy = tuple(glob for glob in setup.copy if not last or glob not in last.copied)
    copied, unmatched = (last.copied, last.unmatched) if last else ((), ())
    if to_copy:
        unmatched = tuple(glob for glob in unmatched if glob in copied)
        try:
            unmatched += await copy_files(bench, worktree, to_copy, notices)
        except Refusal as refusal:
            problem = f"Copying {listed(to_copy, 4)} failed. {refusal}"
            failed = SetupRun(worktree.id, "failed", 0, setup.run, copied, problem=problem)
            return await store(replace(failed, unmatched=unmatched))
        if (
            skipped := bench.read.setups.find(worktree_id=worktree.id, state="skipped")
        ) and skipped != before:
            async with bench.store.write() as db:  # the user did that meanwhile
                return db.setups.change(skipped, unmatched=unmatched)
    if not last:
        if setup.run:
            return await run_command(bench, actor, worktree, setup, environment, "", unmatched)
        return await store(
            SetupRun(worktree.id, "passed", 0, copied=setup.copy, locks={}, unmatched=unmatched)
        )
    locks = last.locks
    with suppress(Refusal):  # a broken checkout is for whatever needs it to complain of
        locks = await locks_in(bench, worktree) if setup.run else {}
    if why := last.outdated_by(setup.run, locks or {}):
        return await run_command(bench, actor, worktree, setup, environment, why, unmatched)
    if to_copy or last.locks is None:
        async with bench.store.write() as db:
            last = db.setups.change(
                last, copied=setup.copy, command=setup.run, locks=locks, unmatched=unmatched
            )
    return last


async def _last_words(bench: Workbench, run: SetupRun) -> str:
    pieces = deque[str](maxlen=_LAST_WORDS)
    if process := bench.read.processes.find(id=run.process_id):
        with suppress(Refusal):
            async for text in read_output(bench, process, follow=False):
                pieces.append(text[-_LAST_WORDS:])
    return " ".join(as_lines("".join(pieces)).split())[-_LAST_WORDS:]


async def _tell_what_it_gets(bench: Workbench, worktree: Worktree, environment: Mapping[str, str]) -> None:
    if variables := bench.read.variables.of(worktree.project_id):
        secrets = sum(each.is_secret for each in variables)
        counts = ((len(variables) - secrets, "variable"), (secrets, "secret"))
        detail = ", ".join(counted(count, thing) for count, thing in counts if count)
        report(LaunchStep("Variables and secrets", detail, "done"))
    for checkout in bench.read.checkouts.of(worktree.id):
        if author := await git_identity(bench, worktree.project_id, checkout.git_dir, environment):
            detail = f"{author['GIT_AUTHOR_NAME']} <{author['GIT_AUTHOR_EMAIL']}>"
            report(LaunchStep("Git author", detail, "done"))
