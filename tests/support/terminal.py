"""A user's terminal for tests: a real PTY with a real emulator behind it."""

import contextlib
import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import threading

import pyghostty
from pyghostty import ffi, lib

# `preexec_fn` is unsafe beside threads, so a tiny program takes the terminal and becomes the command.
TAKE_TERMINAL = """
import os, signal, sys
os.login_tty(0)
for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP, signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(number, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])
"""
PATIENCE = 30


class Terminal:
    """Runs a command with a PTY as its controlling terminal, and answers the queries that it prints."""

    def __init__(self, argv, *, env=None, cwd=None, columns=100, rows=30):
        self._emulator = pyghostty.Terminal(columns, rows, fg=(0x11, 0x22, 0x33), bg=(0xEE, 0xDD, 0xCC))
        lib.ghostty_terminal_set(
            self._emulator._t[0], lib.GHOSTTY_TERMINAL_OPT_SCROLLBACK_MAX_BYTES, ffi.NULL
        )
        self._emulator.on_reply(self.type)
        self._raw = bytearray()
        self._unsent = bytearray()
        self._changed = threading.Condition()
        self._open = True
        self._wake_reader, self._wake_writer = os.pipe()
        self._master, slave = os.openpty()
        os.set_blocking(self._master, False)
        self.resize(columns, rows)
        self.settings_at_start = self.settings()
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", TAKE_TERMINAL, *map(str, argv)],
            env={"TERM": "xterm-256color", **(os.environ if env is None else env)},
            cwd=cwd,
            stdin=slave,
        )
        os.close(slave)
        self._thread = threading.Thread(target=self._pump, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._wake_reader is None:
            return
        self.hang_up()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            os.killpg(self.pid, signal.SIGKILL)
            self._process.wait()
        os.close(self._wake_reader)
        os.close(self._wake_writer)
        self._wake_reader = None

    @property
    def pid(self):
        return self._process.pid

    @property
    def raw(self):
        """Every byte that the command has printed."""
        with self._changed:
            return bytes(self._raw)

    def type(self, keys):
        with self._changed:
            if not self._unsent:
                os.write(self._wake_writer, b".")
            self._unsent += keys.encode() if isinstance(keys, str) else keys

    def screen(self):
        with self._changed:
            return self._emulator.text()

    def contents(self):
        """Scrollback and screen, with wrapped lines joined."""
        with self._changed:
            return self._emulator.contents()

    def title(self):
        with self._changed:
            title = ffi.new("GhosttyString*")
            lib.ghostty_terminal_get(self._emulator._t[0], lib.GHOSTTY_TERMINAL_DATA_TITLE, title)
            return ffi.buffer(title.ptr, title.len)[:].decode() if title.len else ""

    def mode(self, number):
        """Whether a DEC private mode, such as 2004 for bracketed paste, is on."""
        with self._changed:
            return self._emulator.mode(number)

    def kitty_flags(self):
        with self._changed:
            return self._emulator.get("kitty_keyboard_flags", "uint8_t")

    def settings(self):
        """What `stty` would show."""
        return termios.tcgetattr(self._master)

    def expect(self, text, *, timeout=PATIENCE):
        """Wait until the screen or the scrollback shows `text`."""
        self.until(lambda: text in self.screen() or text in self.contents(), repr(text), timeout=timeout)

    def until(self, holds, what="it", *, timeout=PATIENCE):
        """Wait until `holds()` is true. It is asked again after each piece of output."""
        __tracebackhide__ = True
        with self._changed:
            self._changed.wait_for(lambda: holds() or not self._open, timeout)
            if not holds():
                why = f"within {timeout} s" if self._open else "before the terminal closed"
                raise AssertionError(f"Did not see {what} {why}. The screen:\n{self.screen()}")

    def resize(self, columns, rows):
        with self._changed:
            self._emulator.resize(columns, rows)
            fcntl.ioctl(self._master, termios.TIOCSWINSZ, struct.pack("HHHH", rows, columns, 0, 0))

    def wait(self, *, timeout=PATIENCE):
        """The exit status (minus the signal's number if one ended it), once all output is on the screen."""
        try:
            status = self._process.wait(timeout)
        except subprocess.TimeoutExpired:
            raise AssertionError(f"Still running after {timeout} s. The screen:\n{self.screen()}") from None
        with self._changed:
            while self._open and self._show_output():
                pass
        return status

    def hang_up(self):
        """Close the window."""
        with self._changed:
            self._open = False
            os.write(self._wake_writer, b".")
        self._thread.join()
        if self._master is not None:
            os.close(self._master)
            self._master = None

    def _pump(self):
        while self._open:
            writers = [self._master] if self._unsent else []
            readable, writable, _ = select.select([self._master, self._wake_reader], writers, [])
            with self._changed:
                if self._wake_reader in readable:
                    os.read(self._wake_reader, 4096)
                if writable:
                    with contextlib.suppress(OSError):
                        del self._unsent[: os.write(self._master, self._unsent)]
                if self._master in readable:
                    self._show_output()

    def _show_output(self):
        try:
            output = os.read(self._master, 65536)
        except BlockingIOError:
            return False
        except OSError:  # Linux reports the end of a PTY as an error
            output = b""
        self._raw += output
        self._emulator.feed(output)
        self._open = self._open and bool(output)
        self._changed.notify_all()
        return bool(output)
