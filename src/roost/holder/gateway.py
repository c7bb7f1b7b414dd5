"""The answering end of the one connection into a pod. It owns nothing, so its end loses nothing.

A call is `["run", argv]`, `["dial", record, socket]`, or `["connect", port or path]`.
"""

import asyncio
import contextlib
import fcntl
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from typing import Any, NoReturn

from roost.holder.dial import dial
from roost.holder.multiplex import Declined, Multiplexer
from roost.model.errors import Refusal
from roost.model.processes import Address

_LOOK_AGAIN = 0.02  # seconds


def main(lock: str, patience: float) -> NoReturn:
    _take_over(lock)
    asyncio.run(_serve(patience))


def _take_over(lock: str) -> None:
    """An exec may outlast its connection. The last one's steward must not work on beside the next."""
    descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o600)
    while True:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            os.pwrite(descriptor, b"%10d" % os.getpid(), 0)
            return
        with contextlib.suppress(ValueError, ProcessLookupError):
            os.kill(int(os.pread(descriptor, 10, 0)), signal.SIGKILL)
        time.sleep(_LOOK_AGAIN)


async def _serve(patience: float) -> NoReturn:
    loop, incoming = asyncio.get_running_loop(), asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(incoming), sys.stdin)
    pipe, flow = await loop.connect_write_pipe(asyncio.streams.FlowControlMixin, sys.stdout)
    outgoing = asyncio.StreamWriter(pipe, flow, None, loop)

    async def send(data: bytes) -> None:
        outgoing.write(data)
        await outgoing.drain()

    await Multiplexer(send, _answer).run(lambda: incoming.read(2**18), patience)
    os._exit(0)  # without waiting for a thread that dials


async def _answer(request: Any) -> socket.socket:
    try:
        match request:
            case ["run", argv]:
                return _run(argv)
            case ["dial", record, path]:
                return await asyncio.to_thread(dial, Address(record, path))
            case ["connect", target]:
                return await _connect(target)
    except Refusal as refusal:
        raise Declined(refusal.message) from None
    except OSError as error:
        raise Declined(os.strerror(error.errno) if error.errno else str(error)) from None
    raise Declined("There is no such call")


def _run(argv: list[str]) -> socket.socket:
    ours, theirs = socket.socketpair()
    with theirs:
        end = theirs.fileno()
        process = subprocess.Popen(argv, stdin=end, stdout=end, cwd="/", start_new_session=True)
    threading.Thread(target=_see_off, args=(process,), daemon=True).start()
    return ours


def _see_off(process: subprocess.Popen[bytes]) -> None:
    """A git that a dead steward left behind must not work on beside the repeat."""
    process.wait()
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGTERM)


async def _connect(target: int | str) -> socket.socket:
    if isinstance(target, str):
        return await _connected(socket.AF_UNIX, target)
    try:
        connection = await _connected(socket.AF_INET, ("127.0.0.1", target))
    except OSError as first:
        try:  # a server that is told "localhost" may listen on either address
            connection = await _connected(socket.AF_INET6, ("::1", target))
        except OSError:
            raise first from None
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return connection


async def _connected(family: int, address: str | tuple[str, int]) -> socket.socket:
    with contextlib.ExitStack() as on_failure:
        connection = on_failure.enter_context(socket.socket(family))
        connection.setblocking(False)
        await asyncio.get_running_loop().sock_connect(connection, address)
        on_failure.pop_all()
    return connection
