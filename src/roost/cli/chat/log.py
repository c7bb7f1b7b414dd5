"""A chat prints nothing of its own, so its transcript stands for its output."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress

from roost.cli.chat.printer import Printer
from roost.client import Client, Refusal


def as_text(client: Client, session: str, *, last: int | None = None, follow: bool = False) -> Iterator[str]:
    """With `follow`, until the session ends."""
    pieces: list[str] = []
    printer = Printer(pieces.append, whole=last is None, plain=True)
    revision = 0
    for _ in _changes(client, session) if follow else [None]:
        parts = client.transcript(session, last=last, after=revision)
        revision = max([revision, *(part["revision"] for part in parts)])
        printer.print(parts)
        yield "".join(pieces)
        pieces.clear()
    printer.end_line()
    yield "".join(pieces)


def _changes(client: Client, session: str) -> Iterator[None]:
    goes_on: queue.SimpleQueue[bool] = queue.SimpleQueue()

    def follow() -> None:
        for _ in client.follow_transcript(session):
            goes_on.put(True)

    def run(wait: Callable[[], object]) -> None:
        with suppress(Refusal):  # the next look at the transcript tells of it
            wait()
        goes_on.put(False)

    for wait in (follow, lambda: client.wait(session, "ended")):
        threading.Thread(target=run, args=(wait,), daemon=True).start()
    while goes_on.get():
        yield
    yield
