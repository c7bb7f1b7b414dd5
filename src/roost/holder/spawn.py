"""Becoming the process: its own session, its terminal, and signals as a shell would leave them."""

from __future__ import annotations

import contextlib
import errno
import fcntl
import os
import signal
import termios

from roost.holder import descendants
from roost.model.errors import NotFound, Refusal, refusal_for

TYPE_CHECKING = False
if TYPE_CHECKING:
    from roost.model.processes import ProcessSpec


def spawn(spec: ProcessSpec, stdin: int, stdout: int, stderr: int) -> int:
    """Returns the pid once the program runs."""
    failure_reader, failure_writer = os.pipe()
    if not (pid := os.fork()):
        try:
            _become(spec, stdin, stdout, stderr)
        except OSError as error:
            os.write(failure_writer, b"%d" % (error.errno or errno.EINVAL))
        except ValueError:  # a NUL in an argument, or = in a variable's name
            os.write(failure_writer, b"%d" % errno.EINVAL)
        finally:
            os._exit(127)
    os.close(failure_writer)
    with open(failure_reader, "rb") as pipe:
        failure = pipe.read()
    if failure:
        os.waitpid(pid, 0)
        raise _refusal(spec, int(failure))
    return pid


def _become(spec: ProcessSpec, stdin: int, stdout: int, stderr: int) -> None:
    os.setsid()
    if spec.terminal:
        fcntl.ioctl(stdout, termios.TIOCSCTTY, 0)
    for target, source in enumerate((stdin, stdout, stderr)):
        os.dup2(source, target)
    signal.set_wakeup_fd(-1)
    for number in signal.valid_signals():
        with contextlib.suppress(OSError, ValueError):
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    descendants.die_with_parent()
    os.chdir(spec.folder)
    os.execvpe(spec.argv[0], list(spec.argv), spec.environment)


def _refusal(spec: ProcessSpec, number: int) -> Refusal:
    program, reason = spec.argv[0], os.strerror(number)
    if not os.access(spec.folder, os.X_OK):
        return refusal_for(OSError(number, reason), spec.folder)
    if number == errno.ENOENT:
        return NotFound(
            f"There is no program {program}.",
            hint="Check its name and your PATH. A relative path starts in the worktree.",
        )
    hints = {
        errno.E2BIG: "Pass long text in a file.",
        errno.EINVAL: "Take NUL characters out of its arguments and environment.",
        errno.ENOEXEC: "Give a script a first line such as #!/bin/sh.",
    }
    return Refusal(f"Can't run {program}: {reason}.", hint=hints.get(number, "Check that it is executable."))
