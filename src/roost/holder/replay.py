"""Recorded output as frames for a client, alike from a live holder and from its record."""

from collections.abc import Callable, Iterator

from roost.holder import frames
from roost.holder.output import read_output
from roost.holder.sequences import WholeSequences, without_queries


def output_frames(folder: str, more_may_come: Callable[[], bool] = lambda: False) -> Iterator[bytes]:
    """All that is kept. Empty whenever it waits for more."""
    for batch in read_output(folder):
        if not batch and not more_may_come():
            return
        yield b"".join(frames.pack(*frame) for frame in batch)


def terminal_frames(folder: str) -> Iterator[bytes]:
    """All that is kept, for a terminal. It would answer old queries, so those are left out."""
    sequences = WholeSequences()
    for batch in read_output(folder):
        if not batch:
            break
        yield b"".join(
            frames.pack(kind, without_queries(sequences.feed(payload)) if kind == frames.STDOUT else payload)
            for kind, payload in batch
        )
    if unfinished := sequences.finish():
        yield frames.pack(frames.STDOUT, unfinished)
