"""A holder's life, from its process's start to the exit in its journal."""

from __future__ import annotations

import contextlib
import os
import signal
from collections.abc import Callable

from roost.holder import descendants, frames, memory, protocol
from roost.holder.audience import Audience
from roost.holder.child import Child
from roost.holder.ending import Ender
from roost.holder.fenced import FencedChild
from roost.holder.journal import Journal
from roost.holder.lines import Lines
from roost.holder.loop import Loop
from roost.holder.output import OutputLog
from roost.holder.record import Record
from roost.holder.screen import EmulatedScreen, Screen, TailScreen
from roost.holder.sequences import WholeSequences, only_scrolls, without_envelopes, without_queries
from roost.holder.settling import Settling

TYPE_CHECKING = False
if TYPE_CHECKING:
    from roost.model.processes import ProcessSpec

_MOST_UNREAD_REPLIES = 64 * 1024
_ESC = 0x1B
_LONGEST_ECHO = 16  # bytes
_ECHO_KEPT_BACK = 0.05  # seconds
# At a shutdown every process gets a signal, in no fixed order. One that ends by it must read `lost`, so
# that `resume --lost` brings it back: this long, the holder waits to see whether it is next.
_SHUTDOWN_DOUBT = 0.5
_SANDBOX_LEAVING = 3  # seconds for a sandbox to go, after its processes have been killed
_SHUTDOWN_STATUSES = {-signal.SIGTERM, -signal.SIGHUP, 128 + signal.SIGTERM, 128 + signal.SIGHUP}
_KILLED = {-signal.SIGKILL, 128 + signal.SIGKILL}


class Holder:
    def __init__(self, loop: Loop, spec: ProcessSpec, record: Record, journal: Journal, library: str) -> None:
        self._loop = loop
        self.journal = journal
        self.record = record
        self.on_output: Callable[[], None] = lambda: None
        self.on_end: Callable[[], None] = lambda: None
        self.has_ended = False
        self.is_shutting_down = False
        self._status: int | None = None
        self._was_stopped = False
        self._earlier_kills = memory.kills_so_far()
        self._stop_grace = spec.stop_grace
        self._awaits_reader = spec.awaits_reader
        self._log = OutputLog(record.output, spec.output_limit)
        self._sequences = WholeSequences()
        self._echoed = b""  # shown, and not yet on the screen or in the log
        self.screen = self._new_screen(spec, library)
        self._settling = Settling(loop, self.screen, journal, spec.screen_settle)

        descendants.adopt_orphans()
        self._listen_for_signals()
        self.child = (FencedChild if spec.fence else Child)(
            loop, spec, f"{record.private_folder}/{spec.stdin}" if spec.stdin else None
        )
        setup = {} if spec.setup is None else {"setup": spec.setup}
        journal.append("started", pid=self.child.pid, holder_pid=os.getpid(), **setup)
        self._lines = Lines(journal)
        self.child.on_output = self._take_protocol if setup else self._take_output
        self.audience = Audience(
            self.child, self.screen, record, (spec.columns, spec.rows), spec.client_backlog
        )
        self.audience.on_pace_change = self._pace
        self.audience.before_looking = self.catch_up
        self._ender = Ender(loop, self.child.pid, spec.stop_grace, self._end)
        if spec.awaits_reader:
            loop.call_later(spec.client_wait, self._give_up_on_reader)
        self._pace()

    def stop(self) -> None:
        if not self.has_ended:
            self._was_stopped = self._was_stopped or self._status is None
            self._awaits_reader = False
            self._pace()
            if self._status is not None or not self.child.ask_to_end():
                self._ender.begin()
            elif not self._loop.is_due(self._ender.begin):
                self._loop.call_later(self._stop_grace + _SANDBOX_LEAVING, self._ender.begin)

    def preface(self, text: str) -> None:
        """Put text at the top of a screen that nothing has been printed on yet."""
        if self._awaits_reader:
            self.screen.feed(text.encode(errors="replace"))

    def reader_came(self) -> None:
        self._loop.cancel(self._give_up_on_reader)
        if self._awaits_reader:
            self._awaits_reader = False
            self._pace()
            if self._status is not None:
                self._ender.begin()

    def _give_up_on_reader(self) -> None:
        self.child.end_input()
        self.reader_came()

    def _new_screen(self, spec: ProcessSpec, library: str) -> Screen:
        size = spec.columns, spec.rows
        if spec.terminal and library:
            with contextlib.suppress(OSError):  # this system can't load it
                return EmulatedScreen(library, size, spec.scrollback, self._reply)
        return TailScreen(size)

    def _reply(self, reply: bytes) -> None:
        if self.child.untaken_input < _MOST_UNREAD_REPLIES:
            self.child.type(reply)

    def _pace(self) -> None:
        self.child.set_reading(reading=not self._awaits_reader and self.audience.keeps_up)

    def _take_protocol(self, kind: int, printed: bytes) -> None:
        if kind == frames.STDOUT:
            self._lines.feed(printed)
        else:
            self._take_output(kind, printed)

    def _take_output(self, kind: int, printed: bytes) -> None:
        is_echo = len(printed) <= _LONGEST_ECHO and printed.isascii() and _ESC not in printed
        if is_echo and self.child.has_terminal and not self._sequences.held:
            # Someone is waiting to see this. Even after it is sent, work here would compete with theirs.
            self.audience.show(kind, printed, frames.LINES, printed)
            if not self._echoed:
                self._loop.call_later(_ECHO_KEPT_BACK, self.catch_up)
            self._echoed += printed
            return
        self.catch_up()
        whole = self._sequences.feed(printed) if self.child.has_terminal else printed.replace(b"\n", b"\r\n")
        if only_scrolls(whole):
            self.audience.show(kind, printed, frames.LINES, whole)
            self.screen.feed_lines(whole)
        else:
            whole = without_envelopes(whole)
            shown = without_queries(whole) if self.screen.answers_queries else whole
            self.audience.show(kind, printed, kind, shown)
            self.screen.feed(whole)
        self._keep(kind, printed)

    def catch_up(self) -> None:
        """Before anything reads the screen or the output."""
        if echoed := self._echoed:
            self._echoed = b""
            self.screen.feed_lines(echoed)
            self._keep(frames.STDOUT, echoed)

    def _keep(self, kind: int, printed: bytes) -> None:
        self._log.append(kind, printed)
        self._settling.stir()
        self.on_output()

    def _listen_for_signals(self) -> None:
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
        for number in (signal.SIGCHLD, signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            signal.signal(number, lambda number, frame: None)
        self._loop.readers[reader] = lambda: self._take_signals(set(os.read(reader, 4096)))

    def _take_signals(self, numbers: set[int]) -> None:
        if numbers - {signal.SIGCHLD}:
            self.is_shutting_down = True
            self.stop()
        if self._reap() and not self._awaits_reader:
            in_doubt = self._status in _SHUTDOWN_STATUSES and not self._was_stopped
            self._loop.call_later(_SHUTDOWN_DOUBT if in_doubt else 0, self._ender.begin)

    def _reap(self) -> bool:
        """Adopted orphans too. Returns whether the process itself was among them."""
        was_running = self._status is None
        with contextlib.suppress(ChildProcessError):
            while (reaped := os.waitpid(-1, os.WNOHANG))[0]:
                if reaped[0] == self.child.pid and self._status is None:
                    self._status = self.child.status_after(os.waitstatus_to_exitcode(reaped[1]))
        return was_running and self._status is not None

    def _end(self) -> None:
        self._reap()
        if self.has_ended or self._status is None:  # it is another user's now, or not quite gone
            return
        self.child.finish()
        self._lines.finish()
        self.catch_up()
        self.audience.show(frames.STDOUT, b"", frames.STDOUT, self._sequences.finish())
        self._settling.finish()
        self.has_ended = True
        if not self.is_shutting_down:
            code, number = (None, -self._status) if self._status < 0 else (self._status, None)
            outcome = {"code": code, "signal": number, "stopped": self._was_stopped, "error": None}
            if (
                self._status in _KILLED
                and not self._was_stopped
                and memory.kills_so_far() > self._earlier_kills
            ):
                outcome["out_of_memory"] = True
            self.journal.append("exit", **outcome)
            self.journal.sync()
            self.audience.end(protocol.pack_json(frames.EXIT, outcome))
        self.on_end()
