"""Stopping what still runs for people who were removed."""

import asyncio
from collections.abc import Awaitable, Collection

from roost.model.errors import Refusal
from roost.model.records import Process
from roost.model.settings import RETRY_DELAY
from roost.workbench.bench import Workbench
from roost.workbench.services.changes import lock_of, stop_service
from roost.workbench.sessions.stop import stop_process, stop_session


async def keep_the_removed_out(bench: Workbench) -> None:
    """A crash may cut a removal off, a place be out of reach, or a launch be under way just then."""
    while True:
        next_round = bench.rounds.next()
        removed = {each.id for each in bench.read.users.find_all(removed=True)}
        if removed and await stop_what_runs_for(bench, removed):
            await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
        else:
            await next_round.wait()


async def stop_what_runs_for(bench: Workbench, user_ids: Collection[str]) -> list[Refusal]:
    """Returns why some of it could not be stopped. A landing's commit is left to finish."""
    read = bench.read
    live = read.sessions.live([project.id for project in read.projects.all()])
    sessions = (*live, *read.sessions.queued(), *read.sessions.ended_with_messages())
    others = (each for each in read.processes.live() if each.kind not in ("agent", "command", "commit"))
    stops = [
        *(stop_session(bench, "roost", each) for each in sessions if each.owner_id in user_ids),
        *(_stop_beside(bench, each) for each in others if each.owner_id in user_ids),
    ]
    return [refusal for refusal in await asyncio.gather(*map(_refusal_of, stops)) if refusal]


async def _stop_beside(bench: Workbench, process: Process) -> None:
    if service := bench.read.services.find(process_id=process.id):  # or it would be restarted
        async with lock_of(bench, service.worktree_id, service.name):
            await stop_service(bench, "roost", service)
    else:
        await stop_process(bench, process)


async def _refusal_of(stop: Awaitable[object]) -> Refusal | None:
    try:
        await stop
    except Refusal as refusal:
        return refusal
    return None
