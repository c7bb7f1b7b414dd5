"""A terminal that only reads, so that its own speed is not what is measured."""

import os
import pty
import select
import termios
from collections.abc import Mapping, Sequence

_PATIENCE = 120


class Window:
    def __init__(self, argv: Sequence[str], environment: Mapping[str, str]) -> None:
        master, slave = os.openpty()
        termios.tcsetwinsize(master, (40, 120))
        self._master, self._pid = master, os.fork()
        if self._pid == pty.CHILD:
            os.login_tty(slave)
            os.execvpe(argv[0], list(argv), environment)
        os.close(slave)

    def type(self, keys: bytes) -> None:
        os.write(self._master, keys)

    def read_until(self, text: bytes) -> None:
        seen = b""
        while text not in seen:
            if not select.select([self._master], [], [], _PATIENCE)[0]:
                raise TimeoutError(f"{text!r} never came")
            seen = seen[-len(text) :] + os.read(self._master, 65536)

    def read_until_quiet(self, seconds: float) -> None:
        while select.select([self._master], [], [], seconds)[0]:
            os.read(self._master, 65536)

    def close(self) -> None:
        os.close(self._master)
        os.waitpid(self._pid, 0)
