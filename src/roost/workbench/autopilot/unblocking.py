"""Checking a predecessor again once it is updated, for a task that could not start on it as it was.

A successor stands on checked files only, and nothing else checks work that is in no chain of its own.
"""

from collections.abc import Iterator

from roost.model.errors import Refusal
from roost.workbench.autopilot.charge import is_on
from roost.workbench.bench import Workbench, log
from roost.workbench.chains.predecessors import Predecessor, predecessors_of
from roost.workbench.chains.rechecking import check_again_if_due
from roost.workbench.chains.standing import is_at_rest


async def keep_unblocking(bench: Workbench) -> None:
    seen: dict[str, int] = {}  # by worktree id, the checkpoint that was last looked at
    while True:
        next_round = bench.rounds.next()
        for each in list(_in_the_way(bench)):
            key = each.worktree.id
            latest = bench.read.checkpoints.latest(key)
            if not latest or seen.get(key) == latest.number or not is_at_rest(bench, key):
                continue
            seen[key] = latest.number
            if not any(snapshot.merging for snapshot in latest.snapshots.values()):
                try:
                    await check_again_if_due(bench, each.worktree, each.task)
                except Refusal as refusal:
                    log.warning("Can't check %s again: %s", each.worktree.name, refusal.message)
        await next_round.wait()


def _in_the_way(bench: Workbench) -> Iterator[Predecessor]:
    projects = [each.id for each in bench.read.projects.all() if is_on(bench, each.id)]
    for attempt in bench.read.attempts.failed(projects) if projects else ():
        direct = predecessors_of(bench, attempt.task_id, None).direct
        yield from (each for each in direct if each.worktree.state == "ready" and not each.checkout.chain)
