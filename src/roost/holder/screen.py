"""What a process's output looks like now, kept in one of two ways."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable

from roost.holder.ghostty import Emulator
from roost.holder.modes import Modes
from roost.holder.sequences import without_queries

Size = tuple[int, int]  # columns, rows

_COLOR_REPLY = re.compile(
    rb"\x1b\](1[01]);rgba?:([0-9a-f]{1,4})/([0-9a-f]{1,4})/([0-9a-f]{1,4})", re.IGNORECASE
)
_TAIL = 256 * 1024


class EmulatedScreen:
    """It answers the program's queries, attached or not, so a client's terminal never has to."""

    answers_queries = True

    def __init__(self, library: str, size: Size, scrollback: int, reply: Callable[[bytes], None]) -> None:
        self.modes = Modes()
        self._emulator = Emulator.open(library, *size, scrollback)
        self._emulator.answer_through(reply)

    def feed(self, output: bytes) -> None:
        self._emulator.write(output)

    def resize(self, size: Size) -> None:
        self._emulator.resize(*size)

    def take_color(self, reply: bytes) -> None:
        """Tell the program from now on what a client's terminal said of its own colours."""
        if found := _COLOR_REPLY.match(reply):
            red, green, blue = (int(part, 16) * 255 // (16 ** len(part) - 1) for part in found.groups()[1:])
            setter = self._emulator.set_foreground if found[1] == b"10" else self._emulator.set_background
            setter((red, green, blue))

    def text(self) -> str:
        return self._emulator.text(history=False, trim=True).decode(errors="replace").rstrip()

    def paint(self, size: Size, *, history: bool) -> bytes:
        """For a terminal of that size, from the start of any row downwards."""
        modes = self.modes
        if size == self._emulator.size and not modes.on_alternate_screen:
            return _painting(self._emulator, history=history) + modes.screen_switch() + modes.repeat()
        with contextlib.closing(self._emulator.clone()) as copy:
            copy.write(b"\x18")  # gives up a sequence that is under way
            copy.resize(*size)
            alternate = b""
            if modes.on_alternate_screen:
                alternate = b"\x1b[H" + _painting(copy, history=False)
                copy.write(b"\x1b[r\x1b[?1049l")
            main = _painting(copy, history=history)
        return main + modes.screen_switch() + b"\x1b[m" * bool(alternate) + alternate + modes.repeat()


class TailScreen:
    """The last of the output as it was printed: for pipes, and where there is no emulator."""

    answers_queries = False

    def __init__(self, size: Size) -> None:
        self.modes = Modes()
        self._rows = size[1]
        self._tail = bytearray()

    def feed(self, output: bytes) -> None:
        self._tail += output
        if len(self._tail) > 2 * _TAIL:
            del self._tail[: max(self._tail.find(b"\n", -_TAIL) + 1, len(self._tail) - _TAIL)]

    def resize(self, size: Size) -> None:
        self._rows = size[1]

    def take_color(self, reply: bytes) -> None:
        """The client's terminal answers for itself."""

    def text(self) -> str:
        from roost.holder.plain_text import PlainText  # most holders never need it

        plain = PlainText()
        last = b"\n".join(self._tail.rsplit(b"\n", 2 * self._rows)[-2 * self._rows :])
        return "\n".join((plain.feed(last) + plain.finish()).rstrip().split("\n")[-self._rows :])

    def paint(self, size: Size, *, history: bool) -> bytes:
        return without_queries(bytes(self._tail)).replace(b"\a", b"\x1b\\") + self.modes.repeat()


Screen = EmulatedScreen | TailScreen


def _painting(emulator: Emulator, *, history: bool) -> bytes:
    """Blank rows at the end are painted too, or the screen would sit too low above its scrollback."""
    rows = emulator.total_rows if history else emulator.size[1]
    blank_rows = rows - 1 - emulator.text(history=history, trim=False).count(b"\n")
    return emulator.cells(history=history) + b"\x1b[m" + b"\r\n" * blank_rows + emulator.pen()
