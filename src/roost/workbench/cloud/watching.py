"""Watching cloud sessions. What to watch follows from what is stored, so a new server only goes on."""

import asyncio
from collections.abc import Mapping

from roost.model.cloud_settings import CLOUD_POLL
from roost.model.errors import Refusal
from roost.model.records import Session
from roost.workbench.bench import Workbench, log
from roost.workbench.cloud.launcher import stop_launcher
from roost.workbench.cloud.looking import look, watched
from roost.workbench.events import until
from roost.workbench.processes.environment import environment_for_errands

_MOST_DOUBLINGS = 4


async def watch_clouds(bench: Workbench) -> None:
    watches: dict[str, asyncio.Task[None]] = {}
    while True:
        next_round = bench.rounds.next()
        watches = {key: watch for key, watch in watches.items() if not watch.done()}
        for session in bench.read.sessions.in_a_cloud():
            if session.id not in watches:
                watches[session.id] = bench.in_background(_watch(bench, session))
        await next_round.wait()


async def _watch(bench: Workbench, session: Session) -> None:
    failures = 0
    environment: Mapping[str, str] | None = None
    while watched(bench, session.id):
        try:
            environment = await environment_for_errands(bench, session.worktree_id, environment)
            await look(bench, session.id, environment)
        except Refusal as refusal:
            log.warning("Can't look at the cloud session %s: %s", session.id, refusal.message)
        now = watched(bench, session.id)
        has_problem = now and now.cloud and now.cloud.problem
        failures = min(failures + 1, _MOST_DOUBLINGS) if has_problem else 0
        pause = bench.settings.usable()[CLOUD_POLL] * (1 << max(failures - 1, 0))
        await until(bench, lambda: not watched(bench, session.id), pause)
    await stop_launcher(bench, session)
