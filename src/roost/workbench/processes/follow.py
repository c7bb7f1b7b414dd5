"""Following a process's journal. Recovery after a crash is this same path: go on reading."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from roost.agents.registry import HARNESSES
from roost.model.activity import AgentEvent, Ending, Exited, Ready, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.journal import Entry
from roost.model.records import CheckpointReason, Process
from roost.model.settings import RETRY_DELAY, REVIVE_DELAY
from roost.places.holder_link import HolderLost, NeverStarted
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.automatic import checkpoint_after
from roost.workbench.processes.status import apply_events

_FIRST_MESSAGE = "first-message"


def follow(bench: Workbench, process: Process) -> asyncio.Event:
    """Follow it to its end. The event is set once what the journal holds now has been committed."""
    caught_up = asyncio.Event()
    bench.in_background(_follow_to_the_end(bench, process.id, caught_up))
    return caught_up


async def _follow_to_the_end(bench: Workbench, process_id: str, caught_up: asyncio.Event) -> None:
    try:
        while (process := bench.read.processes.find(id=process_id)) and not process.ended:
            try:
                await _Follower(bench, process).run(caught_up)
            except Exception as error:
                # Nothing is lost by starting over: the offset is committed with the events.
                log.error("Following %s: %s", process_id, error, exc_info=not isinstance(error, Refusal))
                caught_up.set()
                await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
    finally:
        caught_up.set()
        bench.followed.pop(process_id, None)


class _Follower:
    def __init__(self, bench: Workbench, process: Process) -> None:
        self.bench = bench
        self.process = process
        self.link = bench.followed[process.id] = bench.holder(process)
        harness = HARNESSES.get(process.harness or "")
        self.reader = harness.reader() if harness else None

    async def run(self, caught_up: asyncio.Event) -> None:
        bench = self.bench
        revival = bench.revival if bench.place_of(self.process).local else None
        revival = revival and replace(revival, delay=bench.settings.usable()[REVIVE_DELAY])
        try:
            # From the first entry, whatever the offset: that is how the reader gets its state back.
            async for entries in self.link.journal(0, revival):
                if entries:
                    await self._take_in(entries)
                else:
                    caught_up.set()
        except HolderLost:
            await self._commit([(bench.now(), Exited(Ending("lost")))])
        except NeverStarted:
            await self._commit([(bench.now(), Exited(Ending("failed")))])

    async def _take_in(self, entries: Sequence[Entry]) -> None:
        events: list[tuple[float, AgentEvent]] = []
        learned: dict[str, object] = {}
        for entry in entries:
            found = self._events_of(entry)
            if entry.number <= self.process.journal_offset:
                continue
            if entry.kind == "started":
                learned |= {"pid": entry.data["pid"], "holder_pid": entry.data["holder_pid"]}
            keys = None if "type_when_ready" in learned else self.process.type_when_ready
            if keys is not None and Ready() in found:
                if keys:  # before the commit, so a crash can't lose it; the holder ignores a repeat
                    await self.link.send(_FIRST_MESSAGE, keys)
                learned["type_when_ready"] = None
                found.remove(Ready())  # it isn't waiting for the user
            elif keys == "" and Worked() in found:
                learned["type_when_ready"] = None
            events += ((entry.at, event) for event in found)
        if events or learned:
            await self._commit(events, journal_offset=entries[-1].number, **learned)

    def _events_of(self, entry: Entry) -> list[AgentEvent]:
        if entry.kind == "exit":
            return [Exited(entry.ending())]
        if self.reader:
            return self.reader.read(entry)
        return [Worked()] if entry.kind == "started" else []

    async def _commit(self, events: Sequence[tuple[float, AgentEvent]], **learned: object) -> None:
        bench, process = self.bench, self.process
        async with bench.store.write() as db:
            apply_events(db, process, events)
            if learned:
                process = db.processes.change(process, **learned)
        self.process = process
        kinds = {type(event) for _, event in events}
        if kinds & {TurnEnded, Exited}:
            reason: CheckpointReason = "turn" if TurnEnded in kinds else "exit"
            bench.in_background(checkpoint_after(bench, process.worktree_id, reason, process.session_id))
