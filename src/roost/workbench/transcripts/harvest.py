"""Storing what an adapter has gleaned."""

from collections.abc import Iterable
from dataclasses import replace

from roost.agents.harness import Gleaning
from roost.model.quotas import Reading
from roost.model.records import Process
from roost.model.transcript import Part, PictureFile, Words, storable
from roost.model.usage import Cost, Finding, Response
from roost.store.queries import Queries
from roost.workbench.bench import Workbench
from roost.workbench.events import announce
from roost.workbench.minding.readings import keep_readings
from roost.workbench.transcripts.outline import recount
from roost.workbench.transcripts.pictures import keep_pictures, with_files_as_pictures
from roost.workbench.variables.hiding import hidden_part


class Harvest:
    def __init__(self, process: Process, gleanings: Iterable[Gleaning | Cost]) -> None:
        self._process = process
        self._parts: dict[str, Part] = {}
        self._pictures: list[PictureFile] = []
        self._responses: list[Response] = []
        self._costs: list[Cost] = []
        self._readings: list[Reading] = []
        self.findings: list[Finding] = []
        for each in gleanings:
            match each:
                case PictureFile():
                    self._pictures.append(each)
                case Response():
                    self._responses.append(each)
                case Cost():
                    self._costs.append(each)
                case Reading():
                    self._readings.append(each)
                case Finding():
                    self.findings.append(each)
                case Words(kind="user"):
                    self._parts[each.id] = with_files_as_pictures(each)
                case _:
                    self._parts[each.id] = replace(each, at=self._parts.get(each.id, each).at)

    @property
    def has_usage(self) -> bool:
        return bool(self._responses or self._costs or self._readings)

    @property
    def is_streaming(self) -> bool:
        return any(isinstance(part, Words) and part.streaming for part in self._parts.values())

    @property
    def is_empty(self) -> bool:
        return not (self._parts or self._pictures or self.has_usage)

    async def keep_pictures(self, bench: Workbench) -> None:
        """Before `store`, so that no part names one that is missing."""
        if self._process.session_id:
            await keep_pictures(bench, self._process.session_id, self._pictures)

    def store(self, bench: Workbench, db: Queries) -> None:
        process, at = self._process, bench.now()
        if self.is_empty or not (session := db.sessions.find(id=process.session_id)):
            return
        mask = bench.masks.of_worktree(process.worktree_id)
        for part in self._parts.values():
            shown = hidden_part(mask, part)
            db.passages.put(replace(session, harness=process.harness), f"{process.id}-{part.id}", shown)
        if not self.has_usage:
            return
        if self._readings and session.process_id == process.id:  # or it may have another Agent by now
            keep_readings(db, at, session, storable(self._readings))
        before = db.usage.of([session], 0)[session.id]
        if self._responses:
            db.usage.keep_responses(session.id, storable(self._responses))
        if self._costs:
            # A server that is catching up reads a cost long after the responses that it is for.
            spent_at = max((each.at for each in self._responses), default=at)
            db.usage.keep_costs(process, storable(self._costs), spent_at)
        now = db.usage.of([session], 0)[session.id]
        if now.tokens != before.tokens:
            announce(db, at, "agent", "session.usage", session, tokens=now.tokens)
        if now.dollars != before.dollars:
            announce(db, at, "agent", "session.usage", session, cost=now.dollars)

    def recount(self, db: Queries) -> None:
        """After the status that came with it, or a new run's cost would count as the last one's."""
        if self.has_usage and (session := db.sessions.find(id=self._process.session_id)):
            recount(db, session)

    async def keep(self, bench: Workbench) -> None:
        if not self.is_empty:
            await self.keep_pictures(bench)
            async with bench.store.write(quietly=not self.has_usage) as db:
                self.store(bench, db)
                self.recount(db)
