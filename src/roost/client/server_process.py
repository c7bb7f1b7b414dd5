"""Starting and stopping the server on this machine."""

import fcntl
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from roost import detaching
from roost.client.http import exchange
from roost.client.line import API, Line, NotRunning
from roost.home import build
from roost.model.errors import Unreachable, refusal_for


def server_command(*flags: str) -> list[str]:
    """The last argument marks it for `stop`, which spares a server that an agent happened to start."""
    return [sys.executable, "-P", "-m", "roost.server", *flags, "roost-server"]


def start(line: Line) -> None:
    """Returns once a server answers."""
    with _one_at_a_time(line):
        _start(line)


def stop(line: Line) -> bool:
    """Returns, once it has gone, whether there was one."""
    if not _is_running(line):
        return False
    with _one_at_a_time(line):
        _stop(line)
    return True


def restart(line: Line) -> None:
    with _one_at_a_time(line):
        _stop(line)
        _start(line)


def replace_outdated(line: Line) -> None:
    """Of many commands that find it too old at once, only the first replaces it."""
    with _one_at_a_time(line):
        if connection := line.try_to_connect():
            with suppress(ConnectionError):
                response = exchange(connection, "GET", f"{API}/server", {"Roost-Build": build()}, None)
                response.close()
                if response.status == 200:
                    return
        _stop(line)
        _start(line)


@contextmanager
def _one_at_a_time(line: Line) -> Iterator[None]:
    """Also keeps an older client, which is only waiting, from starting its own server in between."""
    try:
        line.home.make()
        with open(os.path.join(line.home.sockets, "start.lock"), "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
    except OSError as error:
        raise refusal_for(error, line.home.folder) from None


def _start(line: Line) -> None:
    if connection := line.try_to_connect():
        connection.close()
        return
    home = line.home
    log = os.open(home.log, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        is_ready = detaching.start(server_command(detaching.FLAG), home, log, line.patience)
    except subprocess.TimeoutExpired:
        raise line.silent() from None
    if not is_ready:
        raise Unreachable("The server failed as it started.", hint=f"The end of {home.log} says why.")


def _stop(line: Line) -> None:
    deadline = time.monotonic() + line.patience
    asked = False
    while _is_running(line):
        if time.monotonic() > deadline:
            raise line.silent()
        if not asked:
            with suppress(NotRunning):  # it is still starting, or already leaving
                line.without_starting().json("POST", "/server/stop")
                asked = True
        time.sleep(0.02)


def _is_running(line: Line) -> bool:
    try:
        with open(line.home.server_lock) as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except (FileNotFoundError, NotADirectoryError):
        pass
    return False
