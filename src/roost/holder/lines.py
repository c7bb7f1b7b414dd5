"""Journals the stdout of a process that speaks a protocol, an entry for each line."""

from roost.holder.journal import Journal

_LONGEST = 64 * 2**20  # bytes; what never ends a line must not fill the memory


class Lines:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._unfinished = bytearray()

    def feed(self, printed: bytes) -> None:
        *ends, rest = printed.split(b"\n")
        for end in ends:
            self._unfinished += end
            self.finish()
        self._unfinished += rest
        if len(self._unfinished) > _LONGEST:
            self.finish()

    def finish(self) -> None:
        if line := self._unfinished.strip():
            self._journal.append("line", text=line.decode(errors="replace"))
        self._unfinished.clear()
