"""Escape sequences in a stream of output: keeping them whole, and finding the ones that ask for a reply."""

import re

# A sequence that runs on for longer is passed along in pieces.
_LONGEST = 2**20

_UNFINISHED = re.compile(rb"\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)\Z")
_UNFINISHED_CHARACTER = re.compile(
    rb"(?:[\xc2-\xf4]|[\xe0-\xf4][\x80-\xbf]|[\xf0-\xf4][\x80-\xbf]{2})\Z",
)

# A program that was launched inside tmux wraps what is meant for the terminal around it.
_ENVELOPE_START = b"\x1bPtmux;"
_ENVELOPE = re.compile(rb"\x1bPtmux;([^\x1b]*(?:\x1b\x1b[^\x1b]*)*)\x1b\\")
_UNFINISHED_ENVELOPE = re.compile(rb"\x1bPtmux;[^\x1b]*(?:\x1b\x1b[^\x1b]*)*\x1b?\Z")

_MORE_THAN_LINES = re.compile(rb"\x1b(?!\[[0-9;:]*+[mK])")

_QUERY = re.compile(
    rb"""\x1b(?:
        \[ (?: [>=]?0?c                         # device attributes
             | \??[0-9;]+n                      # status, cursor position, colour scheme
             | \??[0-9]+\$p                     # a mode's state
             | >0?q                             # name and version
             | \?u | \?[0-9]+m                  # keyboard protocols
             | (?:1[1345689]|2[01])(?:;[0-9]+)*t  # the window's size, place and title
             | \?[0-9;]+S                       # graphics limits
             | [01]?x | [0-9]*\$[uw] | [0-9;]*\*y  # parameters, state reports, checksums
             | \?2048h                          # size reports, which begin with one at once
           )
      | Z
      | (?: \] (?:[45]|1[0-9]|2[12]|52|99) ; [^\x07\x1b?]* (?<=[;=])\?   # colours, clipboard, notifications
          | \]1337;Report
          | P[$+]q                              # settings and terminfo
          | _G[^\x1b;]*a=q                      # whether images work
        ) [^\x07\x1b]* (?:\x07|\x1b\\)
    )""",
    re.VERBOSE,
)


class WholeSequences:
    """Holds back the end of a chunk while it is part of an escape sequence or a character."""

    def __init__(self) -> None:
        self.held = b""

    def feed(self, chunk: bytes) -> bytes:
        output = self.held + chunk
        end = _end_of_whole(output)
        if len(output) - end > _LONGEST:
            end = len(output)
        self.held = output[end:]
        return output[:end]

    def finish(self) -> bytes:
        held, self.held = self.held, b""
        return held


def only_scrolls(output: bytes) -> bool:
    """Whether it holds just lines of styled text. One quick pass spares bulk output the others."""
    return _MORE_THAN_LINES.search(output) is None


def without_envelopes(output: bytes) -> bytes:
    """A later attach may come from outside tmux, so what was wrapped for it travels bare."""
    return _ENVELOPE.sub(lambda envelope: envelope[1].replace(b"\x1b\x1b", b"\x1b"), output)


def without_queries(output: bytes) -> bytes:
    return _QUERY.sub(b"", without_envelopes(output))


def _end_of_whole(output: bytes) -> int:
    last = output.rfind(b"\x1b")
    if last >= 0:
        envelope = output.rfind(_ENVELOPE_START)
        if envelope >= 0 and _UNFINISHED_ENVELOPE.match(output, envelope):
            return envelope
        # An ESC at the very end may be the first half of what ends a string.
        if last == len(output) - 1:
            previous = output.rfind(b"\x1b", 0, last)
            return previous if previous >= 0 and _UNFINISHED.match(output, previous) else last
        if _UNFINISHED.match(output, last):
            return last
    if output[-1:] >= b"\x80" and (
        character := _UNFINISHED_CHARACTER.search(output, max(0, len(output) - 3))
    ):
        return character.start()
    return len(output)
