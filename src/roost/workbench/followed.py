"""A process whose journal the server is following."""

import asyncio
from dataclasses import dataclass, field

from roost.agents.harness import ChatReader, Reader, TerminalReader
from roost.places.holder_link import HolderLink


@dataclass
class Followed:
    link: HolderLink
    terminal: TerminalReader | None = None
    chat: ChatReader | None = None
    position: int = 0  # the last entry that `reader` has read
    is_current: bool = False  # it has read all that there was when the following began
    is_ahead: bool = False  # `reader` has told of a status that is not stored yet
    sent: set[str] = field(default_factory=set)  # the ids of what the holder has sent
    open_calls: set[int] = field(default_factory=set)  # the entries of those that its turn still waits for
    _stirred: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def reader(self) -> Reader | None:
        """None for a command or a shell."""
        return self.terminal or self.chat

    def next_stir(self) -> asyncio.Event:
        """Take this before looking, and wait on it afterwards."""
        return self._stirred

    def stir(self) -> None:
        """There is more in the journal, or something new to send."""
        self._stirred.set()
        self._stirred = asyncio.Event()
