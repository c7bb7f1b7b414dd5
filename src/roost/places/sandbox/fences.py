"""Which fence a sandbox has, and whether it works on this machine."""

import asyncio
import os
import shlex
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict

from roost.home import Home
from roost.model.errors import Refusal
from roost.model.setting_types import Settings
from roost.model.workspace_settings import SANDBOX_ENGINE, SANDBOX_READ, SANDBOX_START
from roost.places.sandbox.bubblewrap import Bubblewrap
from roost.places.sandbox.container import Container
from roost.places.sandbox.engine import Engine, Failed, find_engine, output_of
from roost.places.sandbox.fence import RUNTIME, Entry, Fence, Mount
from roost.places.sandbox.image import SURVEY, Image, find_image, surveyed
from roost.places.sandbox.premises import Premises
from roost.places.sandbox.programs import View, holds, searched_folders


class Fences:
    def __init__(self, home: Home, premises: Premises, settings: Callable[[], Settings]) -> None:
        states = (home.folder, os.path.dirname(home.settings), os.path.dirname(home.sockets))
        self._states = list(dict.fromkeys(map(os.path.realpath, states)))
        self._premises, self._settings = premises, settings
        self._fence: Fence | None = None

    def current(self) -> Fence:
        self._fence = self._fence or self._build()
        return self._fence

    async def require_working(
        self, mounts: Sequence[Mount], callers: Mapping[str, str], timeout: float
    ) -> None:
        """It is built anew first: programs and settings may have changed since the last launch."""
        if self._premises.ledger.image:
            wanted = self._settings()[SANDBOX_ENGINE]
            engine, image = await asyncio.to_thread(self._examine, wanted, mounts, callers, timeout)
            self._premises.note(engine=asdict(engine), survey=asdict(image))
            self._fence = self._build()
        else:
            fence = self._build()
            nothing = [fence.python, "-I", "-S", "-c", ""]
            await asyncio.to_thread(lambda: _try(fence.around(nothing, mounts), fence.hint, timeout))
            self._fence = fence

    async def clear_away(self) -> None:
        if self._premises.ledger.engine and isinstance(fence := self.current(), Container):
            await asyncio.to_thread(fence.clear_away)

    def _build(self) -> Fence:
        ledger, folder = self._premises.ledger, self._premises.folder
        if ledger.engine:
            patience = self._settings()[SANDBOX_START]
            return Container(
                Engine(**ledger.engine), Image(**ledger.survey), folder, patience, self._more_to_read()
            )
        if ledger.image:
            raise Refusal(f"No container of {ledger.image} has started yet.", hint="Launch again.")
        if sys.platform != "linux":
            raise Refusal(
                "On this system a sandbox is a container, and the project has no image.",
                hint="Build one as docs/containers.md shows, and run `roost config set sandbox.image NAME`.",
            )
        return Bubblewrap(ledger.callers, shlex.split(self._settings()[SANDBOX_READ]), self._states, folder)

    def _more_to_read(self) -> list[Mount]:
        """As under bubblewrap, nothing that holds the user's home or roost's."""
        home = os.path.realpath(self._premises.ledger.callers.get("HOME") or os.path.expanduser("~"))
        view = View((home, *self._states))
        named = shlex.split(self._settings()[SANDBOX_READ])
        paths = (os.path.normpath(home + path[1:] if path.startswith("~/") else path) for path in named)
        return [
            Mount(real, path)
            for path in paths
            if (real := view.show(path)) and not any(holds(real, each) for each in view.private)
        ]

    def _examine(
        self, wanted: str, mounts: Sequence[Mount], callers: Mapping[str, str], timeout: float
    ) -> tuple[Engine, Image]:
        engine = find_engine(wanted, searched_folders(callers, self._states), callers, timeout)
        image = find_image(engine, self._premises.ledger.image, timeout)
        container = Container(engine, image, self._premises.folder, timeout)
        entry = container.entry(SURVEY, [mount for mount in mounts if mount.target != RUNTIME])
        return engine, surveyed(image, _try(entry, container.hint, timeout))


def _try(entry: Entry, hint: str, timeout: float) -> str:
    try:
        return output_of(entry.argv, entry.environment, timeout)
    except Failed as failure:
        raise Refusal(f"The sandbox did not start: {failure}.", hint) from None
