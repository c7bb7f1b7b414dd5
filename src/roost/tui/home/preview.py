"""The selected entry, live: a terminal's screen, a chat's transcript, a report, or a worktree's files."""

import asyncio
from contextlib import aclosing

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import Static

from roost.client import Refusal
from roost.model.errors import Unreachable
from roost.model.text import one_line
from roost.tui.home import sheets
from roost.tui.home.listing import Entry, NeedEntry, ProjectEntry, SessionEntry, WorktreeEntry, key_of
from roost.tui.link import Link, in_thread
from roost.tui.ui.lines import Pager
from roost.tui.ui.words import in_its_colors, line, refused, stacked
from roost.wire.board import Card
from roost.wire.sessions import SessionDetail
from roost.wire.transcripts import Part

_LATEST_PARTS = 40
_A_KEY_REPEAT = 0.05  # seconds; rows that the cursor only passes are not fetched


class Preview(Vertical):
    def __init__(self, link: Link) -> None:
        super().__init__(classes="pane")
        self.pager = Pager()
        self._link = link
        self._facts, self._need = Static(id="facts"), Static(id="need")
        self._entry: Entry | None = None
        self._subject: object = None  # the body is fetched anew when this changes
        self._session: SessionDetail | None = None

    def compose(self) -> ComposeResult:
        yield from (self._facts, self.pager, self._need)

    def show(self, entry: Entry | None) -> None:
        before, self._entry = self._entry, entry
        if not (entry and before and key_of(entry) == key_of(before)):
            self._session = None
            self.pager.show(Text(), end=False)
        self._show_frame()
        subject = _subject_of(entry.card) if isinstance(entry, SessionEntry) else entry
        # No field of a card tells when a launch that has had to wait gets its process.
        may_have_begun = entry != before and self._session and not self._session["process"]
        if subject != self._subject or may_have_begun:
            self._subject = subject
            self._fetch(entry)

    def reconnect(self) -> None:
        self._subject = None
        self.show(self._entry)

    def _show_frame(self) -> None:
        title, facts, need = "", Text(), Text()
        match self._entry:
            case SessionEntry(card, also):
                title = f"#{card['number']} {card['title']}"
                facts = sheets.facts_of(card, self._session)
                need = stacked(sheets.need_of(card), sheets.other_needs(also))
            case NeedEntry(item):
                title, facts = item["headline"], line(item["project"], "blue")
            case WorktreeEntry(name=title) | ProjectEntry(name=title):
                pass
            case None:
                facts = line("Nothing is selected.", "dim")
        self.border_title = Content(one_line(title))
        for widget, text in ((self._facts, facts), (self._need, need)):
            widget.display = bool(text)
            widget.update(text)

    @work(exclusive=True)
    async def _fetch(self, entry: Entry | None) -> None:
        await asyncio.sleep(_A_KEY_REPEAT)
        client = self._link.onlooker
        try:
            match entry:
                case SessionEntry(card):
                    await self._follow_session(card)
                case NeedEntry(item):
                    self.pager.show(sheets.need(item))
                case WorktreeEntry(key):
                    worktree = await in_thread(lambda: client.worktree(key))
                    change = (
                        None
                        if worktree["plain"]
                        else await in_thread(lambda: client.change(key, fresh=False))
                    )
                    self.pager.show(sheets.worktree_sheet(worktree, change))
                case ProjectEntry(name):
                    for project in await in_thread(client.projects):
                        if project["name"] == name:
                            self.pager.show(sheets.project_sheet(project))
        except Unreachable:
            return  # what it last showed stays, until `reconnect`
        except Refusal as refusal:
            self.pager.show(refused(refusal), end=False)

    async def _follow_session(self, card: Card) -> None:
        self._session = session = await in_thread(lambda: self._link.onlooker.session(card["id"]))
        self._show_frame()
        if card["cloud"]:
            self.pager.show(sheets.cloud_sheet(card["cloud"]), end=False)
        elif card["lane"] == "review" and session["report"]:
            self.pager.show(sheets.report_sheet(session["report"]), end=False)
        elif session["mode"] == "chat" or not session["process"]:
            await self._follow_transcript(card["id"])
        else:
            await self._follow_screen(card["id"])

    async def _follow_screen(self, key: str) -> None:
        client = self._link.onlooker
        end: bool | None = True
        async with aclosing(self._link.batches(lambda: client.screen_feed(key, styled=True))) as batches:
            async for screens in batches:
                if screens:
                    text = in_its_colors(screens[-1]["text"]) or line("It has printed nothing.", "dim")
                    self.pager.show(text, end=end)
                    end = None

    async def _follow_transcript(self, key: str) -> None:
        client = self._link.onlooker
        parts: list[Part] = await in_thread(lambda: client.transcript(key, last=_LATEST_PARTS))
        revision = max((part["revision"] for part in parts), default=0)
        async with aclosing(
            self._link.batches(lambda: client.transcript_feed(key, after=revision))
        ) as batches:
            async for batch in batches:
                latest = {part["number"]: part for each in (parts, *batch) for part in each}
                parts = sorted(latest.values(), key=lambda p: (p["position"], p["number"]))[-_LATEST_PARTS:]
                text = sheets.transcript_sheet(parts) or line("Nothing has been said here.", "dim")
                self.pager.show(text, end=None if batch else True)


def _subject_of(card: Card) -> object:
    report = card["lane"] == "review" and (card["badge"], card["checks"])
    return card["id"], card["type"], card["harness"], card["live"], card["cloud"], report
