"""Speaks the holder's protocol from a record whose holder has gone."""

import contextlib
import json
import os
import socket
from collections.abc import Iterator, Mapping
from typing import Any

from roost.holder import frames, protocol
from roost.holder.journal import entry_frames, read_entries
from roost.holder.record import Record
from roost.holder.replay import output_frames, terminal_frames
from roost.model.errors import Refusal, refusal_for


def serve(record: Record, client: socket.socket) -> None:
    """Serve one connection, and close it."""
    with client, contextlib.suppress(OSError):
        client.sendall(protocol.hello())
        for frame in _replies_or_refusal(record, client):
            client.sendall(frame)
        # Closing at once would fail a client that is still sending, before it has read the reply.
        client.shutdown(socket.SHUT_WR)
        while client.recv(65536):
            pass


def _replies_or_refusal(record: Record, client: socket.socket) -> Iterator[bytes]:
    try:
        yield from _replies(record, _read_opening(client))
    except Refusal as refusal:
        yield protocol.refused(refusal)
    except OSError as error:
        yield protocol.refused(refusal_for(error, record.folder))
    except protocol.MALFORMED as problem:
        yield protocol.refused(protocol.not_understood(repr(problem)))


def _read_opening(client: socket.socket) -> Any:
    decoder = frames.Decoder(frames.LARGEST_REQUEST)
    while chunk := client.recv(65536):
        for kind, payload in decoder.feed(chunk):
            if kind == frames.OPEN:
                return json.loads(payload)
    raise ValueError("the connection was never opened")


def _replies(record: Record, opening: Mapping[str, Any]) -> Iterator[bytes]:
    role = opening["role"]
    if role in (protocol.STOP, protocol.FINDING, protocol.BANNER, protocol.LEASH):
        yield frames.pack(frames.DONE)  # nothing is left to act on
        return
    if not record.was_started():
        raise protocol.never_started()
    match role:
        case protocol.JOURNAL:
            yield from _journal(record, opening["after"])
        case protocol.OUTPUT:
            yield from output_frames(record.output)
            yield frames.pack(frames.DONE)
        case protocol.SCREEN:
            yield frames.pack(frames.DONE, _last_screen(record))
        case protocol.ATTACH:
            if screen := _last_screen(record):
                yield frames.pack(frames.STDOUT, screen.replace(b"\n", b"\r\n") + b"\r\n")
            yield _exit(record)
        case protocol.PASS_THROUGH:
            yield from (terminal_frames if "columns" in opening else output_frames)(record.output)
            yield _exit(record)
        case protocol.ANSWER:
            if all(answered["request"] != opening["request"] for answered in _all(record, "answered")):
                raise protocol.moved_on()
            yield frames.pack(frames.DONE)
        case protocol.SEND | protocol.SEND_IF | protocol.POST:
            if all(sent["id"] != opening["id"] for sent in _all(record, "sent")):
                raise protocol.takes_no_input()
            yield frames.pack(frames.DONE)
        case _:
            raise protocol.not_understood(f"there is no role {role!r}")


def _journal(record: Record, after: int) -> Iterator[bytes]:
    with open(record.journal, "rb") as file:
        for batch in entry_frames(lambda size, position: os.pread(file.fileno(), size, position), after):
            if not batch:
                raise protocol.holder_lost()
            yield batch
    yield frames.pack(frames.DONE)


def _last_screen(record: Record) -> bytes:
    text = ""
    for screen in _all(record, "screen"):
        text = screen["text"]
    return text.encode()


def _exit(record: Record) -> bytes:
    for data in _all(record, "exit"):
        return protocol.pack_json(frames.EXIT, data)
    raise protocol.holder_lost()


def _all(record: Record, kind: str) -> Iterator[Mapping[str, Any]]:
    return (entry["data"] for entry in read_entries(record.journal) if entry["kind"] == kind)
