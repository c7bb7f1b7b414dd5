"""Starting and stopping the process that talks to Slack. None of this needs the extra."""

import fcntl
import importlib.util
import os
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from roost import detaching
from roost.client.login_service import Program
from roost.home import Home
from roost.model.errors import Refusal, Unreachable
from roost.slack.account import load_account

_PATIENCE = 60  # seconds, as for the server, whose settings may be out of reach here
_GLANCE = 0.02


@dataclass(frozen=True)
class Standing:
    pid: int
    connected: bool


def command(*flags: str) -> list[str]:
    return [sys.executable, "-P", "-m", "roost.slack", *flags]


AT_LOGIN = Program("roost-slack", "roost in Slack", command("--at-login"), "roost slack start")
_LARGEST_LOG = 5 * 2**20


def require_extra() -> None:
    if not importlib.util.find_spec("slack_sdk"):
        raise Refusal(
            "roost was installed without its Slack extra.",
            hint="In its checkout, run `uv tool install --force '.[slack]'`; "
            "with pipx, `pipx inject roost slack-sdk`.",
        )


def log_file(home: Home) -> str:
    return home.path("slack.log")


def open_log(home: Home) -> int:
    with suppress(FileNotFoundError):
        if os.path.getsize(log_file(home)) > _LARGEST_LOG:
            os.replace(log_file(home), f"{log_file(home)}.1")
    return os.open(log_file(home), os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)


class Claim:
    """The lock that makes a process the only one. Its file says how that stands."""

    def __init__(self, home: Home) -> None:
        """Raises `BlockingIOError` if another has it."""
        self._descriptor = os.open(home.path("slack.lock"), os.O_RDWR | os.O_CREAT, 0o600)
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if standing(home):
                raise
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)  # someone was only looking
        self.tell(connected=False)

    def tell(self, *, connected: bool) -> None:
        # Always as long, so one write replaces the last.
        os.pwrite(self._descriptor, f"{os.getpid():10} {connected:d}\n".encode(), 0)


def standing(home: Home) -> Standing | None:
    with suppress(FileNotFoundError), open(home.path("slack.lock")) as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            pid, connected = lock.read().split() or ("0", "0")
            return Standing(int(pid), connected == "1")
    return None


def start(home: Home) -> None:
    """Returns once it has tried to connect."""
    require_extra()
    load_account(home)
    if not detaching.start(command(detaching.FLAG), home, open_log(home)):
        raise Unreachable("It failed as it started.", hint=f"The end of {log_file(home)} says why.")


def stop(home: Home) -> bool:
    """Returns, once it has gone, whether there was one."""
    deadline, asked = time.monotonic() + _PATIENCE, None
    while found := standing(home):
        if time.monotonic() > deadline:
            raise Unreachable(f"The process {found.pid} does not end.", hint="Kill it; nothing is lost.")
        if found.pid and found.pid != asked:
            with suppress(ProcessLookupError):
                os.kill(asked := found.pid, signal.SIGTERM)
        time.sleep(_GLANCE)
    return asked is not None
