"""Making the record of an ended process smaller. Only what its terminal showed is ever dropped."""

import os

from roost.holder import frames
from roost.holder.journal import as_line, number_in, read_entries
from roost.holder.output import segment_path, segments
from roost.holder.record import Record

_PRINTED = (frames.STDOUT, frames.STDERR)


def output_size(record: Record) -> int:
    return sum(os.path.getsize(segment_path(record.output, start)) for start in segments(record.output))


def shed_output(record: Record, most: int) -> int:
    """Drop its oldest segments until no more than `most` bytes are left. Returns how many are."""
    starts, left = segments(record.output), output_size(record)
    for start in starts:
        if left <= most:
            break
        path = segment_path(record.output, start)
        if start == starts[-1]:  # readers learn of a gap from the name of the segment after it
            end = segment_path(record.output, start + _printed_in(path))
            os.close(os.open(end, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
            if end == path:
                return 0
        left -= os.path.getsize(path)
        os.unlink(path)
    return left


def _printed_in(segment: str) -> int:
    decoder, printed = frames.Decoder(), 0
    with open(segment, "rb") as file:
        while chunk := file.read(2**20):
            printed += sum(len(text) for kind, text in decoder.feed(chunk) if kind in _PRINTED)
    return printed


def drop_old_screens(record: Record) -> None:
    """They served to tell its status. The last stays, and the others' entries keep their numbers."""
    if not record.was_started():
        return
    screens = [(e["number"], e["at"]) for e in read_entries(record.journal) if e["kind"] == "screen"]
    if not (old := dict(screens[:-1])):
        return
    draft = f"{record.journal}.draft"
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as copy:
        try:
            with open(record.journal, "rb") as journal:
                for line in journal:
                    number = number_in(line)  # not its place in the file, which damage can shift
                    copy.write(as_line(number, old[number], "dropped", {}) if number in old else line)
            copy.flush()
            os.fsync(copy.fileno())
        except OSError:
            os.unlink(draft)
            raise
    os.replace(draft, record.journal)
