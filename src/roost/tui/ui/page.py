"""What the dashboard's full screens share: reading again after events, forms, notices and keys."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar, TypeVar

from rich.text import Text
from textual.app import ComposeResult
from textual.screen import Screen
from textual.widgets import Static

from roost.client import Client, Refusal
from roost.model.dashboard_settings import FORM_WAIT, REFRESH
from roost.model.errors import Unreachable
from roost.tui.link import Link, in_thread
from roost.tui.ui.dialog import Dialog
from roost.tui.ui.form import Done, Form
from roost.tui.ui.keys import Help, Key, KeyBar, KeyGroups, Offer
from roost.tui.ui.lines import Picker
from roost.tui.ui.words import line, refused, stacked
from roost.wire.server import Event

T = TypeVar("T")

MOVING = (
    Key("up,k", "↑ ↓ k j", "move(-1)", "Move"),
    Key("down,j", "", "move(1)", ""),
    Key("pageup", "pgup pgdn", "turn_page(-1)", "Move by a page"),
    Key("pagedown", "", "turn_page(1)", ""),
    Key("home,g", "g G", "move(-1000000000)", "To the top, or the end"),
    Key("end,G", "", "move(1000000000)", ""),
)
RELOAD = Key("R", "R", "reload", "Reload; start the server")
HELP = Key("question_mark", "?", "help", "These keys")
_AWAY = "The server is away, so this may be out of date. Agents work on. R {}."


class Page(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]  # noqa: RUF012 - as Textual declares it
    KEYS: ClassVar[KeyGroups]

    def __init__(self, link: Link, picker: Picker[Any]) -> None:
        super().__init__()
        self.link = link
        self.top, self.bar = Static(id="top"), KeyBar()
        self._picker = picker
        away = _AWAY.format("tries again" if link.client.remote else "starts it")
        self._notice, self._away = Static(id="notice"), Static(line(away, "bold yellow"), id="away")
        self._is_stale, self._has_caught_up = asyncio.Event(), asyncio.Event()
        self._moves_by_the_user = 0

    def panes(self) -> ComposeResult:
        raise NotImplementedError

    async def read(self) -> None:
        """Ask the server for what is shown, and show it."""
        raise NotImplementedError

    def moved(self) -> None:
        """The cursor is on another row."""
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self.top
        yield from self.panes()
        yield from (self._away, self._notice, self.bar)

    def on_mount(self) -> None:
        self.follow_the_user()
        self.run_worker(self._keep_fresh())

    def on_screen_suspend(self) -> None:
        self.bar.visible = False  # a form on top has keys of its own

    def on_screen_resume(self) -> None:
        self.bar.visible = True

    def hear(self, events: list[Event]) -> None:
        """With none, the server has just been reached, and anything may differ."""
        self._away.display = False
        if not events or any(map(self.is_about_this, events)):
            self.read_again()

    def is_about_this(self, event: Event) -> bool:
        return True

    def lose_the_server(self) -> None:
        self._away.display = True

    def read_again(self) -> None:
        self._is_stale.set()

    def follow_the_user(self) -> None:
        """They have changed what is to be shown, and their next key is meant for the outcome."""
        self._moves_by_the_user += 1
        self._has_caught_up.clear()
        self.read_again()

    @property
    def lags_behind_the_user(self) -> bool:
        return not self._has_caught_up.is_set()

    async def catch_up(self) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._has_caught_up.wait(), self.link.settings[FORM_WAIT])
        self._has_caught_up.set()

    async def _keep_fresh(self) -> None:
        while await self._is_stale.wait():
            self._is_stale.clear()
            moves = self._moves_by_the_user
            try:
                await self.read()
            except Refusal as refusal:
                if not isinstance(refusal, Unreachable):  # that has a line of its own
                    self.tell(refusal)
            if moves == self._moves_by_the_user:
                self._has_caught_up.set()
            await asyncio.sleep(self.link.settings[REFRESH])

    def say(self, text: Text | None) -> None:
        """It stays until the next key."""
        if text or self._notice.display:
            self._notice.display = bool(text)
            self._notice.update(text or "")

    def tell(self, outcome: Done | Refusal) -> None:
        if isinstance(outcome, Refusal):
            text = refused(outcome)
        else:
            text = stacked(line(f"✓ {outcome.message}", "green"), *(line(each) for each in outcome.notices))
            self.follow_the_user()
        # On whichever page the user is by now.
        next(each for each in reversed(self.app.screen_stack) if isinstance(each, Page)).say(text)

    async def ask(self, question: Callable[[Client], T]) -> T | None:
        """None if it was refused, which is told. Keys wait meanwhile."""
        seconds = self.link.settings[FORM_WAIT]
        try:
            return await asyncio.wait_for(in_thread(lambda: question(self.link.client)), seconds)
        except TimeoutError:
            self.tell(Refusal(f"The server has not answered for {seconds:g} seconds.", "Try again."))
        except Refusal as refusal:
            self.tell(refusal)
        return None

    async def do(self, deed: Callable[[Client], Done]) -> None:
        if done := await self.ask(deed):
            self.tell(done)

    async def open_form(self, make: Callable[[Client], Form]) -> None:
        if form := await self.ask(make):
            await self.show_form(form)

    async def show_form(self, form: Form) -> None:
        home = self.app.screen_stack[0]
        assert isinstance(home, Page)

        def tell(outcome: Done | Refusal) -> None:
            (self if self.is_attached else home).tell(outcome)

        await self.app.push_screen(Dialog(form, tell))

    def show_keys(self, offers: Sequence[Offer], leave: Offer) -> None:
        self.bar.show(offers, [Offer("?", "keys", "help"), leave])

    def action_move(self, by: int) -> None:
        self._picker.move(by)
        self.moved()

    def action_turn_page(self, direction: int) -> None:
        self.action_move(direction * max(self._picker.size.height - 1, 1))

    async def action_reload(self) -> None:
        if await self.ask(Client.start_server):
            self.hear([])

    async def action_help(self) -> None:
        await self.app.push_screen(Help(self.KEYS))
