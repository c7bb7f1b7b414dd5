"""Reaching a process, whether or not its holder still runs."""

import socket
import threading
import time

from roost.holder.record import Record
from roost.model.errors import Unreachable
from roost.model.processes import Address


def dial(address: Address, *, timeout: float = 15) -> socket.socket:
    """A connection to the live holder, or else to a thread that answers from its record.

    A holder that has its lock and doesn't answer is starting, leaving, or about to bind its socket
    again. It gets `timeout` seconds.
    """
    record = Record(address.record)
    deadline = time.monotonic() + timeout
    pause = 0.002
    while (remaining := deadline - time.monotonic()) > 0:
        if connection := _greeted(address.socket, remaining):
            return connection
        if not record.is_held():
            return _served_from(record)
        time.sleep(pause)
        pause = min(2 * pause, 0.1)
    raise Unreachable(
        f"The holder of {address.record} is running but does not answer.",
        hint="If it was suspended, continue it with `kill -CONT`; `roost show` gives its pid.",
    )


def _greeted(path: str, timeout: float) -> socket.socket | None:
    """A holder that has said hello stays for the request. One that was just leaving never says it."""
    connection = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    connection.settimeout(timeout)
    try:
        connection.connect(path)
        greeting = connection.recv(1, socket.MSG_PEEK)
    except OSError:
        greeting = b""
    if not greeting:
        connection.close()
        return None
    connection.settimeout(None)
    return connection


def _served_from(record: Record) -> socket.socket:
    from roost.holder.archive import serve  # an attach to a live holder need not load it

    ours, theirs = socket.socketpair()
    threading.Thread(target=serve, args=(record, theirs), name="record", daemon=True).start()
    return ours
