"""Holding off idle sleep while an agent works, or autopilot has more to do."""

import asyncio
import sys
from subprocess import DEVNULL, PIPE

from roost.model.settings import KEEP_AWAKE
from roost.workbench.autopilot.ahead import has_work_ahead
from roost.workbench.bench import Workbench, log


def inhibitor() -> list[str]:
    """It holds for as long as `cat` reads a pipe of the server's, so it can't outlive the server."""
    if sys.platform == "darwin":
        return ["caffeinate", "-i", "cat"]
    return ["systemd-inhibit", "--what=idle:sleep", "--who=roost", "--why=An agent is working", "cat"]


async def keep_awake(bench: Workbench) -> None:
    while True:
        await _until_wanted(bench, True)
        holding = None
        try:
            holding = await asyncio.create_subprocess_exec(*inhibitor(), stdin=PIPE, stdout=DEVNULL)
        except OSError as error:
            log.warning("Can't hold off sleep with %s: %s", inhibitor()[0], error.strerror)
        try:
            await _until_wanted(bench, False)
        finally:
            if holding:
                await holding.communicate(b"")


async def _until_wanted(bench: Workbench, wanted: bool) -> None:
    while True:
        next_round = bench.rounds.next()
        if _wanted(bench) == wanted:
            return
        await next_round.wait()


def _wanted(bench: Workbench) -> bool:
    if not bench.settings.usable()[KEEP_AWAKE]:
        return False
    live = bench.read.sessions.live([project.id for project in bench.read.projects.all()])
    return any(each.harness and each.status.activity == "working" for each in live) or has_work_ahead(bench)
