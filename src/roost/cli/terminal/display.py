"""The user's terminal, lent to a process and given back as it was."""

import os
import re
import termios
import tty
from contextlib import suppress

from roost.cli.terminal.link import write_all
from roost.holder.modes import Modes
from roost.model.opening import TITLE_VARIABLE

_SAVE_TITLE, _RESTORE_TITLE = b"\x1b[22;0t", b"\x1b[23;0t"
_SETS_THE_TITLE = re.compile(rb"\x1b\][012];[^\x07\x1b]*(?:\x07|\x1b\\)")
_PLAIN_PEN = b"\x1b[m\x1b(B"
_EXTENDED_KEYS_ON, _EXTENDED_KEYS_OFF = b"\x1b[>4;1m", b"\x1b[>4m"
# The clipboard and desktop notifications: by its settings, tmux takes them either bare or wrapped.
_FOR_THE_OUTER_TERMINAL = re.compile(rb"\x1b\](?:52|9|99|777);[^\x07\x1b]*(?:\x07|\x1b\\)")


class Display:
    def __init__(self) -> None:
        self._modes = Modes()
        self._in_tmux = "TMUX" in os.environ
        self._keeps_title = TITLE_VARIABLE in os.environ
        self._saved_title = False
        self._may_have_a_pen = False
        self.stands_in_for_kitty = False
        self._settings = termios.tcgetattr(0)
        tty.setraw(0, termios.TCSANOW)

    def show(self, output: bytes) -> None:
        self.show_lines(self._follow(output))

    def show_lines(self, output: bytes) -> None:
        """For output that is known to change no mode."""
        self._may_have_a_pen = self._may_have_a_pen or 0x1B in output
        write_all(1, output)

    def paint(self, snapshot: bytes) -> None:
        write_all(1, self._undo())
        self.show(snapshot)

    def break_off(self, notice: str) -> None:
        """Says that under what was drawn. The next snapshot follows on from it."""
        move = self._below()
        write_all(1, self._undo() + move + notice.encode() + b"\r\n")

    def give_back(self, *, below: bool) -> None:
        """`below` leaves the cursor under all that was drawn, as a program does when it exits."""
        with suppress(OSError, termios.error):  # the window was closed
            downwards = self._below() if below else b""
            write_all(1, self._undo() + downwards + _RESTORE_TITLE * self._saved_title)
            termios.tcsetattr(0, termios.TCSADRAIN, self._settings)

    def _below(self) -> bytes:
        # Back from the alternate screen, the cursor may stand on text that the next line would mix with.
        return b"\x1b[J" if self._modes.on_alternate_screen else b"\x1b[9999;1H\r\n"

    def _follow(self, output: bytes) -> bytes:
        modes = self._modes
        output = _SETS_THE_TITLE.sub(b"", output) if self._keeps_title else output
        modes.feed(output)
        if modes.title is not None and not self._saved_title:
            self._saved_title, output = True, _SAVE_TITLE + output
        if not self._in_tmux:
            return output
        # tmux has no kitty protocol, and reports Shift+Enter only to one who asks in xterm's way.
        wanted = bool(modes.kitty_flags) and not modes.modify_other_keys
        if wanted and (not self.stands_in_for_kitty or b"\x1b[>4" in output):
            output += _EXTENDED_KEYS_ON
        elif self.stands_in_for_kitty and not wanted and not modes.modify_other_keys:
            output += _EXTENDED_KEYS_OFF
        self.stands_in_for_kitty = wanted
        return _FOR_THE_OUTER_TERMINAL.sub(_bare_and_wrapped, output)

    def _undo(self) -> bytes:
        undo = self._modes.undo() + _EXTENDED_KEYS_OFF * self.stands_in_for_kitty
        self._modes, self.stands_in_for_kitty = Modes(), False
        return undo + _PLAIN_PEN * self._may_have_a_pen


def _bare_and_wrapped(sequence: re.Match[bytes]) -> bytes:
    return sequence[0] + b"\x1bPtmux;" + sequence[0].replace(b"\x1b", b"\x1b\x1b") + b"\x1b\\"
