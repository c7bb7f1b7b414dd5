"""The hook command. An agent waits for it many times a turn, so it imports next to nothing.

It never fails: a harness would show the error to the user, or take it as a veto.
"""

import _socket
import sys
import time

from roost.holder import frames

_PATIENCE = 10  # seconds for a holder to take the payload


def main(arguments: list[str]) -> None:
    try:
        record, path, *flags = arguments
        given = flags[-1].encode(errors="replace") if flags[:1] == ["--argument"] else sys.stdin.buffer.read()
        waits = flags == ["--wait"]
        opening = b'{"role": "hook", "waits": %s}' % (b"true" if waits else b"false")
        answer = hand_over(connect(record, path), opening, given[: frames.LARGEST_REQUEST], waits=waits)
        with open(1, "wb", closefd=False) as stdout:
            stdout.write(answer)
    except (Exception, KeyboardInterrupt):
        return


def connect(record: str, path: str) -> _socket.socket:
    deadline = time.monotonic() + _PATIENCE
    while True:
        connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        connection.settimeout(_PATIENCE)
        try:
            connection.connect(path)
        except OSError:
            from roost.holder.record import Record

            # A holder whose socket was removed soon binds it again.
            connection.close()
            if time.monotonic() > deadline or not Record(record).is_held():
                raise
            time.sleep(0.02)
        else:
            return connection


def hand_over(connection: _socket.socket, opening: bytes, payload: bytes, *, waits: bool) -> bytes:
    connection.sendall(frames.pack(frames.OPEN, opening) + frames.pack(frames.INPUT, payload))
    if waits:
        connection.settimeout(None)
    decoder = frames.Decoder()
    while chunk := connection.recv(65536):
        for kind, answer in decoder.feed(chunk):
            if kind == frames.DONE:
                return answer
    return b""
