"""Starting the server again when it has died, so that checkpoints and status go on."""

from __future__ import annotations

import contextlib
import os

from roost.holder import frames
from roost.holder.connection import Connection
from roost.holder.loop import Loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Reviver:
    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._followers: set[Connection] = set()
        self._revival: dict[str, Any] = {}

    @property
    def is_pending(self) -> bool:
        return self._loop.is_due(self._revive)

    def watch_over(self, server: Connection, revival: dict[str, Any]) -> None:
        """`revival` has the fields of `roost.model.processes.Revival`."""

        def hear(kind: int, payload: bytes) -> None:
            if kind == frames.LEAVE:
                self._followers.discard(server)

        def lose() -> None:
            if self._followers == {server}:
                self._loop.call_later(revival["delay"], self._revive)
            self._followers.discard(server)

        self._loop.cancel(self._revive)
        self._revival = revival
        self._followers.add(server)
        server.on_frame = hear
        server.on_close.append(lose)

    def _revive(self) -> None:
        argv = self._revival["argv"]
        nowhere = [(os.POSIX_SPAWN_OPEN, descriptor, os.devnull, os.O_RDWR, 0) for descriptor in range(3)]
        with contextlib.suppress(OSError):  # roost was uninstalled
            os.posix_spawn(argv[0], argv, self._revival["environment"], file_actions=nowhere, setsid=True)
