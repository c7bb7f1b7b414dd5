"""Both ends of the handshake by which the server, or Slack's process, starts in the background.

The starter runs it with `--detach`, and reads its stdout to the end. That holds `{}` once the process is
ready, or a refusal, or nothing if it crashed.
"""

import json
import os
import sys
from contextlib import suppress

from roost.home import Home
from roost.model.errors import Refusal

FLAG = "--detach"

# They describe the command that happened to start the process, and would mislead what that runs.
_OF_THE_STARTER = (
    *("ROOST_SESSION", "ROOST_WORKTREE", "ROOST_PROCESS"),
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"),
)


def start(command: list[str], home: Home, log: int, timeout: float | None = None) -> bool:
    """Returns whether it is ready, or raises its refusal. `log` becomes its stderr, and is closed."""
    import subprocess  # slow, and of no use to the other end

    with open(log, "w") as stderr:
        told = subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=stderr,
            cwd="/",
            env={**os.environ, **home.variables()},
            timeout=timeout,
        ).stdout
    if told and (refusal := json.loads(told)):
        raise Refusal.from_json(refusal)
    return bool(told)


def leave_starter() -> None:
    """Drop the starter's variables, and go into the background if it has asked for that."""
    for name in _OF_THE_STARTER:
        os.environ.pop(name, None)
    if FLAG in sys.argv:
        if os.fork():
            os._exit(0)
        os.setsid()


def tell_starter(outcome: dict[str, str]) -> None:
    """Then let go of its pipe, whose end it waits for."""
    with suppress(OSError):
        os.write(1, json.dumps(outcome).encode() + b"\n")
    with open(os.devnull, "w") as nowhere:
        os.dup2(nowhere.fileno(), 1)
