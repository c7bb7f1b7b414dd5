"""Finding programs, and running short commands such as a harness's `--version`."""

import contextlib
import os
import select
import selectors
import signal
import subprocess
import time
from collections.abc import Mapping, Sequence

from roost.git.program import vanished
from roost.model.errors import Invalid, NotFound, refusal_for

_MOST_OUTPUT_BYTES = 32 << 20
_LEAVING_SECONDS = 2  # for a command that has given the awaited line and seen its stdin close
_TICK_SECONDS = 0.05  # between looks at whether it has exited, while a child of its holds the pipes


def which(program: str, folder: str, environment: Mapping[str, str]) -> str | None:
    """The file that a shell in `folder` would run. Links are kept, since some programs go by their name."""
    searched = [""] if os.sep in program else os.get_exec_path(environment)
    paths = (os.path.join(folder, entry, program) for entry in searched)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


class Programs:
    def __init__(self) -> None:
        self._running: set[subprocess.Popen[bytes]] = set()

    def run(
        self,
        argv: Sequence[str],
        folder: str,
        environment: Mapping[str, str],
        stdin: str,
        until: str | None,
        timeout: float,
    ) -> tuple[int | None, str, str]:
        with _start(argv, folder, environment) as process:
            self._running.add(process)
            try:
                output, errors = _converse(process, os.fsencode(stdin), until, time.monotonic() + timeout)
                status = process.poll()
            finally:
                self._running.discard(process)
                _end(process)
        return status, output.decode(errors="replace"), errors.decode(errors="replace")

    def end_all(self) -> None:
        for process in list(self._running):
            _end(process)


def _start(argv: Sequence[str], folder: str, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    if not os.path.isdir(folder):
        raise vanished(folder)
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            argv, cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
    except FileNotFoundError:
        raise NotFound(
            f"There is no program {argv[0]} to run.", hint="Install it and its interpreter, or check PATH."
        ) from None
    except OSError as error:
        raise refusal_for(error, argv[0]) from error
    except ValueError as error:
        raise Invalid(f"That command can't be run: {error}.", hint="Check its arguments.") from error


def _converse(
    process: subprocess.Popen[bytes], unsent: bytes, until: str | None, deadline: float
) -> tuple[bytearray, bytearray]:
    """Returns once the process has exited or its time is up."""
    stdin, stdout, stderr = process.stdin, process.stdout, process.stderr
    assert stdin
    assert stdout
    assert stderr
    output, errors = bytearray(), bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(stdout, selectors.EVENT_READ, output)
        selector.register(stderr, selectors.EVENT_READ, errors)
        if unsent:
            selector.register(stdin, selectors.EVENT_WRITE)
        while selector.get_map() and time.monotonic() < deadline:
            if not unsent and until is None:
                stdin.close()
            exited = process.poll() is not None
            ready = selector.select(0 if exited else _TICK_SECONDS)
            if exited and not ready:
                break
            for key, _ in ready:
                if key.fileobj is stdin:
                    if not (unsent := _send_some(key.fd, unsent)):
                        selector.unregister(stdin)
                elif not (chunk := os.read(key.fd, 1 << 16)):
                    selector.unregister(key.fileobj)
                elif len(key.data) < _MOST_OUTPUT_BYTES:
                    key.data.extend(chunk)
            if until is not None and 0 <= output.find(os.fsencode(until)) <= output.rfind(b"\n"):
                until, deadline = None, min(deadline, time.monotonic() + _LEAVING_SECONDS)
    stdin.close()
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(max(0, deadline - time.monotonic()))
    return output, errors


def _send_some(pipe: int, unsent: bytes) -> bytes:
    try:
        return unsent[os.write(pipe, unsent[: select.PIPE_BUF]) :]
    except BrokenPipeError:
        return b""


def _end(process: subprocess.Popen[bytes]) -> None:
    """What a finished command left running stays: a login shell may have started the user's ssh-agent."""
    if process.poll() is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
