"""Steps that must be taken in the end, though a full disk refuses them now.

Such a step finishes or takes back what is half done. Left to the next server, that would read as under
way for as long as this one lives. A step looks first whether it is still needed.
"""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import TypeAlias

from roost.model.errors import Refusal
from roost.model.settings import RETRY_DELAY
from roost.workbench.bench import Workbench, log

Step: TypeAlias = Callable[[], Awaitable[object]]

_MOST_DELAYS = 8  # in one pause


async def tie_up(bench: Workbench, what: str, step: Step, *locks: str) -> None:
    """Now if it can be, under the locks that the caller holds. Or else later, under `locks`."""
    try:
        await step()
    except Refusal as refusal:
        tie_up_later(bench, what, refusal, step, *locks)


def tie_up_later(bench: Workbench, what: str, refusal: Refusal, step: Step, *locks: str) -> None:
    log.warning("Can't %s yet: %s", what, refusal.message)
    bench.in_background(_keep_trying(bench, step, locks))


async def _keep_trying(bench: Workbench, step: Step, locks: tuple[str, ...]) -> None:
    delays = 1
    while True:
        await asyncio.sleep(delays * bench.settings.usable()[RETRY_DELAY])
        try:
            async with AsyncExitStack() as held:
                for key in locks:
                    await held.enter_async_context(bench.lock(key))
                await step()
                return
        except Refusal:
            delays = min(2 * delays, _MOST_DELAYS)
