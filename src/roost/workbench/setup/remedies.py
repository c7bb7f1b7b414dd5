"""What the user can do about a set-up, and what a new server does about one that runs."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from roost.model.errors import Refusal
from roost.model.inbox import Item
from roost.model.inbox_items import item_for_setup
from roost.model.project_file import Setup
from roost.model.records import User, Worktree
from roost.model.setups import SetupRun
from roost.workbench.access import authorize_in, authorize_steering
from roost.workbench.bench import Workbench
from roost.workbench.processes.environment import environment_for_errands
from roost.workbench.setup.ready import set_up
from roost.workbench.setup.running import await_verdict, lock_of, locks_in, store_run
from roost.workbench.trust.in_force import in_force
from roost.workbench.worktrees.workspace import workspace_of


def last_run(bench: Workbench, actor: User, worktree: Worktree) -> SetupRun | None:
    authorize_in(bench, actor, "see", worktree.project_id)
    return bench.read.setups.find(worktree_id=worktree.id)


async def retry(
    bench: Workbench, actor: User, worktree: Worktree, callers: Mapping[str, str] | None
) -> list[str]:
    """Returns once it is over, with notices."""
    setup = _setup_to_change(bench, actor, worktree)
    if not setup.run and not setup.copy:
        raise Refusal(
            f"{worktree.name} has nothing to set up.",
            hint="Write a [setup] in roost.toml, which `roost init` drafts, and run `roost trust`.",
        )
    await workspace_of(bench, worktree).require_folder()
    environment, notices = await environment_for_errands(bench, worktree.top_id, callers), list[str]()
    await set_up(bench, actor, worktree, environment, notices, "always")
    return notices


async def skip(bench: Workbench, actor: User, worktree: Worktree) -> None:
    """Until its lock files or its command change. One that runs is stopped."""
    setup = _setup_to_change(bench, actor, worktree)
    await workspace_of(bench, worktree).require_open()
    locks = await locks_in(bench, worktree)
    async with bench.store.write() as db:
        run = db.setups.find(worktree_id=worktree.id) or SetupRun(worktree.id, "skipped", bench.now())
        skipped = replace(run, state="skipped", command=setup.run, copied=setup.copy, locks=locks)
        unmatched = tuple(glob for glob in setup.copy if glob not in run.received)
        store_run(bench, db, actor, replace(skipped, unmatched=unmatched))
    for process in bench.read.processes.live(worktree_id=worktree.id, kind="setup"):
        with suppress(Refusal):  # it has ended just then
            await bench.holder(process).stop()
    async with lock_of(bench, worktree.id):  # whoever waited for it has seen it end
        return


async def take_up(bench: Workbench, worktree_id: str) -> None:
    """One whose server has died, and with it whoever waited. It keeps its time limit."""
    worktree = bench.read.worktrees.get(id=worktree_id)
    timeout = in_force(bench, bench.read.projects.get(id=worktree.project_id)).file.setup.timeout
    async with lock_of(bench, worktree_id):
        if run := bench.read.setups.find(worktree_id=worktree_id, state="running"):
            with suppress(Refusal):  # the next launch looks again
                await await_verdict(bench, worktree, run, timeout)


def setup_items(bench: Workbench, projects: Collection[str]) -> Iterator[Item]:
    for run in bench.read.setups.in_state("failed"):
        worktree = bench.read.worktrees.find(id=run.worktree_id, state="ready")
        if worktree and worktree.project_id in projects:
            yield item_for_setup(run, worktree)


def _setup_to_change(bench: Workbench, actor: User, worktree: Worktree) -> Setup:
    found = in_force(bench, authorize_steering(bench, actor, worktree))
    if worktree.borrowed:
        raise Refusal(
            f"{worktree.name} is a folder of yours, which roost doesn't set up.",
            hint="Run the command there.",
        )
    if found.fault:
        raise found.fault
    return found.file.setup
