"""Following a process's journal. Recovery after a crash is this same path: go on reading."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from roost.agents.registry import adapter_of
from roost.model.activity import AgentEvent, Ending, Exited, Ready, TurnEnded, Worked
from roost.model.errors import Refusal
from roost.model.happenings import Stirred
from roost.model.journal import Entry
from roost.model.records import CheckpointReason, Process
from roost.model.settings import RETRY_DELAY, REVIVE_DELAY, STOP_GRACE, STREAM_PAUSE
from roost.places.holder_link import HolderLost, NeverStarted
from roost.places.strays import end_strays
from roost.workbench.bench import Workbench, log
from roost.workbench.checkpoints.automatic import checkpoint_after
from roost.workbench.events import until
from roost.workbench.followed import Followed
from roost.workbench.inbox.banner import keep_banner
from roost.workbench.messages.courier import carry_messages
from roost.workbench.processes.status import Seen, apply_events, seen_to_end
from roost.workbench.processes.witness import Witness
from roost.workbench.tools.launched import serve_call
from roost.workbench.transcripts.harvest import Harvest
from roost.workbench.transcripts.records import Records

_FIRST_MESSAGE = "first-message"
_A_BACKLOG = 100  # entries


def follow(bench: Workbench, process: Process) -> asyncio.Event:
    """Follow it to its end. The event is set once what the journal holds now has been committed."""
    caught_up = asyncio.Event()
    bench.in_background(_follow_to_the_end(bench, process.id, caught_up))
    return caught_up


async def _follow_to_the_end(bench: Workbench, process_id: str, caught_up: asyncio.Event) -> None:
    try:
        while (process := bench.read.processes.find(id=process_id)) and not process.ended:
            try:
                if bench.can_reach(process):
                    await _Follower(bench, process).run(caught_up)
                else:
                    caught_up.set()
                    await until(bench, partial(_is_reached_or_over, bench, process))
            except Exception as error:
                # Nothing is lost by starting over: the offset is committed with the events.
                log.error("Following %s: %s", process_id, error, exc_info=not isinstance(error, Refusal))
                caught_up.set()
                await asyncio.sleep(bench.settings.usable()[RETRY_DELAY])
    finally:
        caught_up.set()
        bench.followed.pop(process_id, None)


def _is_reached_or_over(bench: Workbench, process: Process) -> bool:
    return not bench.read.processes.find(id=process.id, ended_at=None) or bench.can_reach(process)


class _Follower:
    def __init__(self, bench: Workbench, process: Process) -> None:
        self.bench = bench
        self.process = process
        self.followed = followed = bench.followed[process.id] = Followed(bench.holder(process))
        self.records = None
        if process.harness:
            harness = adapter_of(process.harness)
            if process.chat:
                followed.chat = harness.chat_reader()
            else:
                followed.terminal = harness.reader()
            self.records = Records(bench, process, harness, followed)
        self.witness = Witness(self.followed.reader)
        self.unanswered: dict[int, Entry] = {}  # calls that an earlier server read
        self.last_heard: float | None = None

    async def run(self, caught_up: asyncio.Event) -> None:
        bench = self.bench
        errands = []
        if self.records:
            errands.append(bench.in_background(self.records.keep_reading()))
            errands.append(bench.in_background(carry_messages(bench, self.process, self.followed)))
        if self.followed.terminal:
            errands.append(bench.in_background(keep_banner(bench, self.process, self.followed)))
        try:
            await self._read(caught_up)
        except HolderLost:
            if bench.place_of(self.process).local:  # or a resumed agent would work beside them
                await asyncio.to_thread(end_strays, self.process.id, bench.settings.usable()[STOP_GRACE])
            why = "Its holder is gone, and the journal has no exit"
            # Not now: the machine may have been off for days, and that is no working time.
            await self._commit(
                [seen_to_end(self.last_heard or bench.now(), Ending("lost"), why)], self._harvest()
            )
        except NeverStarted:
            await self._commit(
                [seen_to_end(bench.now(), Ending("failed"), "It has no record")], self._harvest()
            )
        finally:
            self.followed.is_current = False
            for errand in errands:
                errand.cancel()

    async def _read(self, caught_up: asyncio.Event) -> None:
        bench, followed = self.bench, self.followed
        revival = bench.revival if bench.place_of(self.process).local else None
        revival = revival and replace(revival, delay=bench.settings.usable()[REVIVE_DELAY])
        # From the first entry, whatever the offset: that is how the reader gets its state back.
        async for entries in followed.link.journal(0, revival):
            if not bench.can_reach(self.process):  # one that was given up on has no more to say
                return
            was_streaming = False
            if entries:
                was_streaming = await self._take_in(entries)
            else:
                while self.unanswered:
                    await serve_call(bench, self.process, self.unanswered.pop(min(self.unanswered)))
                followed.is_current = True
                caught_up.set()
            followed.stir()
            if followed.is_current:
                await self._send_what_is_owed()
            if was_streaming and len(entries) < _A_BACKLOG:  # or each token would take a commit
                await asyncio.sleep(bench.settings.usable()[STREAM_PAUSE])

    async def _send_what_is_owed(self) -> None:
        followed = self.followed
        for reply in followed.terminal.leftovers() if followed.terminal else ():
            with suppress(Refusal):  # it has gone by itself
                await followed.link.answer(reply.request, reply.text)
        for key, write in followed.chat.owed().items() if followed.chat else ():
            with suppress(Refusal):  # the process has ended, which the journal will tell
                await followed.link.send(key, write.text)

    async def _take_in(self, entries: Sequence[Entry]) -> bool:
        """Returns whether they added to a message that is streaming, and did nothing else."""
        sightings: list[Seen] = []
        learned: dict[str, object] = {}
        answered = {entry.data["request"] for entry in entries if entry.kind == "answered"}
        for entry in entries:
            events = self._read_entry(entry)
            grounds = self.witness.grounds(entry, events)
            if entry.number <= self.process.journal_offset:
                if entry.kind == "call":
                    self.unanswered[entry.number] = entry
                self._harvest()  # it was stored with the offset
                continue
            if entry.kind == "started":
                learned |= {"pid": entry.data["pid"], "holder_pid": entry.data["holder_pid"]}
            keys = None if "type_when_ready" in learned else self.process.type_when_ready
            if keys is not None and Ready() in events:
                if keys:  # before the commit, so a crash can't lose it; the holder ignores a repeat
                    await self.followed.link.send(_FIRST_MESSAGE, keys)
                learned["type_when_ready"] = None
                events.remove(Ready())  # it isn't waiting for the user
            elif keys == "" and Worked() in events:
                learned["type_when_ready"] = None
            if entry.kind == "exit":
                sightings.append(seen_to_end(entry.at, entry.ending(), self._how_it_ended(entry)))
            sightings += (Seen(entry.at, event, grounds) for event in events)
            if entry.kind in ("hook", "call") and self._is_overdue():
                sightings.append(Seen(entry.at, Stirred(), grounds))
            if entry.kind == "call" and entry.number not in answered:
                # What came before it is stored first. The call's own effect is stored with its result.
                await self._commit(sightings, self._harvest(), journal_offset=entry.number - 1, **learned)
                sightings, learned = [], {}
                await serve_call(self.bench, self.process, entry)
        harvest = self._harvest()
        if sightings or learned or not harvest.is_empty:
            await self._commit(sightings, harvest, journal_offset=entries[-1].number, **learned)
        return harvest.is_streaming and not sightings

    def _harvest(self) -> Harvest:
        return Harvest(self.process, self.followed.chat.gleanings() if self.followed.chat else ())

    def _read_entry(self, entry: Entry) -> list[AgentEvent]:
        followed = self.followed
        followed.position, self.last_heard = entry.number, entry.at
        if entry.kind == "typed" and self.process.session_id and followed.reader:
            self.bench.typed_at[self.process.session_id] = entry.at
        elif entry.kind == "sent":
            followed.sent.add(entry.data["id"])
        elif entry.kind == "call":
            followed.open_calls.add(entry.number)
        elif entry.kind in ("answered", "abandoned"):
            followed.open_calls.discard(entry.data["request"])
            self.unanswered.pop(entry.data["request"], None)
        if followed.reader and entry.kind != "exit":
            try:
                events = followed.reader.read(entry)
            except Exception:  # to start over would meet this entry again, and never get past it
                log.exception("Skipped entry %d of %s", entry.number, self.process.id)
                return []
            if any(isinstance(event, TurnEnded | Ready) for event in events):
                followed.open_calls.clear()  # an interrupted harness leaves them open, and drops the results
            if self.records:
                self.records.note_paths()
            return events
        return [Worked()] if entry.kind == "started" else []

    def _is_overdue(self) -> bool:
        session = self.bench.read.sessions.find(id=self.process.session_id)
        return bool(session and session.course.is_overdue)

    async def _commit(self, sightings: Sequence[Seen], harvest: Harvest, **learned: object) -> None:
        bench, process = self.bench, self.process
        kinds = {type(seen.event) for seen in sightings}
        self.followed.is_ahead = bool(sightings)
        if self.records and kinds & {TurnEnded, Exited}:
            await self.records.read()  # whoever waits for the turn then finds its tokens
        await harvest.keep_pictures(bench)
        is_news = sightings or harvest.has_usage or "pid" in learned
        async with bench.store.write(quietly=not is_news) as db:
            harvest.store(bench, db)
            apply_events(db, process, sightings, bench.masks.of_worktree(process.worktree_id))
            harvest.recount(db)
            if learned:
                process = db.processes.change(process, **learned)
        self.process, self.followed.is_ahead = process, False
        if kinds & {TurnEnded, Exited}:
            reason: CheckpointReason = "turn" if TurnEnded in kinds else "exit"
            bench.in_background(checkpoint_after(bench, process.worktree_id, reason, process.session_id))

    def _how_it_ended(self, entry: Entry) -> str:
        ending = entry.ending()
        how = f"signal {ending.signal}" if ending.signal else f"code {ending.code}"
        said = f"It {'was stopped, and ' * (ending.how == 'stopped')}ended with {how}"
        if entry.data.get("out_of_memory"):
            said = "It was killed for want of memory"
        if self.process.chat and self.witness.last_printed:  # nobody has seen that on a screen
            said += f":\n{self.witness.last_printed}"
        return str(entry.data.get("error") or said)
