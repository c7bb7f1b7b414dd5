"""When those who look after everything, such as autopilot and the deadlines, next look round."""

import asyncio
import time

from roost.store.database import Store

_HEAD_START = 0.002  # seconds in which clients hear of a commit first
_RESTS_PER_ROUND = 4
_LONGEST_REST = 1.0


class Rounds:
    """One follows each commit. It takes longer the more is going on, so then it serves several commits."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._due = asyncio.Event()
        self._committed = store.next_commit()

    def next(self) -> asyncio.Event:
        """Take this before reading, and wait on it afterwards: then no commit slips between."""
        return self._due

    async def keep_calling(self) -> None:
        while True:
            await self._committed.wait()
            await asyncio.sleep(_HEAD_START)
            due, self._due, self._committed = self._due, asyncio.Event(), self._store.next_commit()
            began = time.thread_time()
            due.set()
            await asyncio.sleep(0)  # all who waited go first
            await asyncio.sleep(min(_RESTS_PER_ROUND * (time.thread_time() - began), _LONGEST_REST))
