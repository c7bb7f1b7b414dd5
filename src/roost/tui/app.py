"""The dashboard's application: it follows the server's events, and tells its screens of them."""

import asyncio
import signal
import time
from contextlib import aclosing, suppress

from textual.app import App
from textual.events import Event, Key, Paste
from textual.screen import Screen

from roost.client import Client, Refusal
from roost.model.dashboard_settings import DASHBOARD, RECONNECT
from roost.model.setting_types import Settings
from roost.tui.home.screen import Home
from roost.tui.link import Link
from roost.tui.ui.driver import Driver
from roost.tui.ui.page import Page
from roost.tui.ui.theme import THEME

_LEAVING_KEYS = ("escape", "q", "ctrl+c")


# Textual's own Ctrl+Q would quit without a word about unsent drafts.
class Dashboard(App[None], inherit_bindings=False):
    CSS_PATH = "dashboard.tcss"
    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, link: Link, folder: str | None) -> None:
        # Before the theme is known, or NO_COLOR would get a filter that paints black on black.
        super().__init__(driver_class=Driver, ansi_color=True)
        self._link = link
        self._folder = folder
        self._has_had_the_terminal_since = 0.0
        self.animation_level = "none"
        self.register_theme(THEME)
        self.theme = THEME.name

    def get_default_screen(self) -> Screen[None]:
        return Home(self._link, self._folder)

    def on_mount(self) -> None:
        # Or the terminal would be left on the alternate screen, reporting the mouse.
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self.exit, None, 128 + signal.SIGTERM)
        self.app_resume_signal.subscribe(self, self._take_the_terminal_back, immediate=True)
        self.run_worker(self._follow_events())

    def _take_the_terminal_back(self, _: object) -> None:
        self._has_had_the_terminal_since = time.monotonic()

    async def on_event(self, event: Event) -> None:
        is_typed = isinstance(event, Key | Paste) and not event.is_forwarded
        if is_typed and event.time < self._has_had_the_terminal_since:
            return  # typed on the way into an attach, and so meant for the agent
        if is_typed and isinstance(page := self.screen, Page):
            page.say(None)
            if isinstance(event, Key) and event.key not in _LEAVING_KEYS and not self.focused:
                await page.catch_up()
        field = self.focused if is_typed else None
        await super().on_event(event)
        # Each widget has a queue of its own, so keys that come in a burst could overtake each other.
        for widget in field.ancestors_with_self[:-1] if field else ():
            has_caught_up = asyncio.Event()
            if widget.call_later(has_caught_up.set):
                await has_caught_up.wait()

    @property
    def _pages(self) -> list[Page]:
        return [screen for screen in self.screen_stack if isinstance(screen, Page)]

    async def _follow_events(self) -> None:
        link, failures = self._link, 0
        while True:
            with suppress(Refusal):
                async with aclosing(link.batches(link.onlooker.event_feed)) as batches:
                    async for events in batches:
                        failures = 0
                        for page in self._pages:
                            page.hear(events)
            # A feed also ends for an attach, so the first try comes at once and unannounced.
            if (failures := failures + 1) > 1:
                for page in self._pages:
                    page.lose_the_server()
                await asyncio.sleep(link.settings[RECONNECT])


def run_dashboard(client: Client, folder: str | None) -> int:
    """Returns the exit status. A server that can't start says why before the screen is taken over."""
    client.start_server()
    home = client.home.folder if client.home.chosen else None
    dashboard = Dashboard(Link(home, _settings(client)), folder)
    dashboard.run()
    return dashboard.return_code or 0


def _settings(client: Client) -> Settings:
    """A mistake in the file must not keep anyone from their agents."""
    keys = {setting.key for setting in DASHBOARD}
    try:
        return Settings({each["key"]: each["value"] for each in client.settings() if each["key"] in keys})
    except Refusal:
        return Settings({})
