"""Reading an agent's own record, for its transcript, its tokens and what no hook tells."""

import asyncio
from collections import defaultdict

from roost.agents.documents import json_lines
from roost.agents.harness import Gleaning, Harness, TranscriptReader
from roost.model.errors import Refusal
from roost.model.records import Process
from roost.model.settings import TRANSCRIPT_PAUSE
from roost.model.usage import Finding, Response
from roost.workbench.bench import Workbench, log
from roost.workbench.events import wait_at_most
from roost.workbench.followed import Followed
from roost.workbench.transcripts.harvest import Harvest

_LOOKS_AFTER_A_STIR = 3  # a harness writes its record a little after its hook has fired


class Records:
    """A new server reads them from the start again, which counts nothing twice."""

    def __init__(self, bench: Workbench, process: Process, harness: Harness, followed: Followed) -> None:
        self._bench = bench
        self._process = process
        self._followed = followed
        self._patterns: dict[str, None] = {}  # earlier ones too: /clear starts another conversation
        self._offsets: dict[str, int] = {}
        self._readers: dict[str, TranscriptReader] = defaultdict(harness.transcript_reader)
        self._turn = asyncio.Lock()

    async def keep_reading(self) -> None:
        looks_left = 0
        while True:
            stirred = self._followed.next_stir()
            await self.read()
            pause = self._bench.settings.usable()[TRANSCRIPT_PAUSE]
            session = self._bench.read.sessions.find(id=self._process.session_id)
            is_working = session and session.own_status.activity in ("starting", "working")
            await wait_at_most(stirred, pause if looks_left > 0 or is_working else None)
            looks_left = _LOOKS_AFTER_A_STIR if stirred.is_set() else looks_left - 1

    def note_paths(self) -> None:
        """After each entry that the reader has read."""
        if self._followed.reader:
            self._patterns |= dict.fromkeys(self._followed.reader.transcripts())

    async def read(self) -> None:
        """A failure here must not hold up the status."""
        async with self._turn:
            try:
                steward = self._bench.place_of(self._process).steward
                while (
                    self._patterns
                    and self._bench.can_reach(self._process)
                    and (grown := await steward.new_lines(list(self._patterns), self._offsets))
                ):
                    for path, offset, lines in grown:
                        await self._keep(await asyncio.to_thread(self._parse, path, lines))
                        self._offsets[path] = offset
            except Refusal as refusal:
                log.warning("Can't read the transcript of %s: %s", self._process.id, refusal.message)

    def _parse(self, path: str, lines: bytes) -> list[Gleaning]:
        reader, process = self._readers[path], self._process
        found: list[Gleaning] = []
        for line in json_lines(lines.decode(errors="replace")):
            try:
                found += reader.read(line)
            except Exception:  # or no later line would ever be read
                log.exception("Skipped a line of %s", path)
        wanted = (each for each in found if not process.chat or isinstance(each, Response | Finding))
        return [each for each in wanted if each.at >= process.started_at]

    async def _keep(self, found: list[Gleaning]) -> None:
        harvest = Harvest(self._process, found)
        await harvest.keep(self._bench)
        for finding in harvest.findings:
            await self._followed.link.note(finding)
