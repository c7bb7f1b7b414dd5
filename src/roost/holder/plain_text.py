"""Terminal output as text that is safe to print anywhere."""

import codecs
import re

from roost.holder.sequences import WholeSequences

_CONTROL = r"\x00-\x08\x0a-\x1f\x7f-\x9f"  # all but the tab
_TOKEN = re.compile(
    rf"""  (?P<text>[^{_CONTROL}]+)
         | (?P<newline>[\n\v\f]|\x1b[DEM])
         | \x1b\[(?P<parameters>[0-9;]{{0,32}})(?P<command>[@-~])
         | \x1b\[[0-?]*[ -/]*[@-~]?
         | \x1b[\]PX^_][^\x07\x18\x1a\x1b]*
         | \x1b[ -/]*[0-~]
         | [{_CONTROL}]""",
    re.VERBOSE,
)
_WIDEST_MOVE = 1000  # programs move far to the right to find the edge
_LONGEST_LINE = 2**16  # beyond this, a line is given out before it ends


class PlainText:
    """Keeps one line, which the cursor can write over. Moving to another row ends the line."""

    def __init__(self) -> None:
        self._sequences = WholeSequences()
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._done: list[str] = []
        self._line = ""
        self._column = 0
        self._row: int | None = None  # known only after the program has named it

    def feed(self, output: bytes) -> str:
        """The lines that `output` completes."""
        self._read(self._decoder.decode(self._sequences.feed(output)))
        return self._take()

    def finish(self) -> str:
        """The last line, if it had no end."""
        self._read(self._decoder.decode(self._sequences.finish(), final=True))
        self._done.append(self._line)
        self._line, self._column = "", 0
        return self._take()

    def _take(self) -> str:
        text = "".join(self._done)
        self._done.clear()
        return text

    def _read(self, output: str) -> None:
        for token in _TOKEN.finditer(output):
            kind = token.lastgroup
            if kind == "text":
                self._write(token[0])
            elif kind == "newline":
                self._end_line()
                self._column, self._row = 0, None
            elif kind == "command" and token["command"] != "m":
                self._obey(token["command"], [int(n or 0) for n in token["parameters"].split(";")])
            elif token[0] == "\r":
                self._column = 0
            elif token[0] == "\b":
                self._column = max(0, self._column - 1)

    def _write(self, text: str) -> None:
        end = self._column + len(text)
        self._line = self._line[: self._column].ljust(self._column) + text + self._line[end:]
        self._column = end
        if overflow := end - end % _LONGEST_LINE:
            self._done.append(self._line[:overflow])
            self._line, self._column = self._line[overflow:], end - overflow

    def _obey(self, command: str, numbers: list[int]) -> None:
        count = min(max(numbers[0], 1), _WIDEST_MOVE)
        match command:
            case "C" | "a":
                self._column += count
            case "D":
                self._column = max(0, self._column - count)
            case "G" | "`":
                self._column = count - 1
            case "H" | "f":
                self._move_to_row(count)
                self._column = min(max((*numbers, 1)[1], 1), _WIDEST_MOVE) - 1
            case "d":
                self._move_to_row(count)
            case "A" | "B" | "e":
                self._move_to_row(None)
            case "E" | "F":
                self._move_to_row(None)
                self._column = 0
            case "J" if numbers[0] in (2, 3):  # what a cleared screen showed belongs in the log
                self._move_to_row(None)
            case "K" | "J":
                self._erase(numbers[0])

    def _erase(self, part: int) -> None:
        if part == 0:
            self._line = self._line[: self._column]
        elif part == 1:
            self._line = " " * self._column + self._line[self._column :]
        else:
            self._line = ""

    def _move_to_row(self, row: int | None) -> None:
        if row is None or row != self._row:
            self._line = self._line.rstrip()
            if self._line:
                self._end_line()
        self._row = row

    def _end_line(self) -> None:
        self._done.append(self._line + "\n")
        self._line = ""
