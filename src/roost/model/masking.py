"""Finding secrets in text, and hiding them.

Text is compared without its layout: white space, colours and the edges of boxes. So a value is still found
when a screen has wrapped it, or a listing has put its lines on one.
"""

import base64
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

SHORTEST_MASKED = 6  # characters; hiding every `true` or `3000` would hide nothing, and ruin the text

_SHORTEST_LINE = 16  # of a value with several, to be hidden when it stands alone
_SHORTEST_AT_A_CUT = 4
_SHORTEST_AT_AN_EDGE = 12  # where nothing says that the text was cut
_SHORTEST_PIECE = 8
_DEEPEST = 32
_LAYOUT = re.compile(r"(?:\x1b\[[0-?]*[ -/]*[@-~]|[\s\x00-\x1f\x7f\u2500-\u257f\u23bf\u23ce])+")
# The part of a value that no other text shares by chance, as it might share a URL's `localhost`.
_KEY = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*[0-9])(?=[0-9]*[A-Za-z])[A-Za-z0-9]{16,}")
_WORD = re.compile(rf"\x1b\[[0-?]*[ -/]*[@-~]|([A-Za-z0-9]{{{_SHORTEST_PIECE},}})")
_CUT = re.compile(r"\[…[\d,]+charactersleftout…\]|…")  # as `model.text` leaves them, without layout
URL_PASSWORD = re.compile(r"://[^/\s:@]*:([^/\s]+)@")


class Span(NamedTuple):
    start: int
    end: int
    name: str


def is_masked(value: str) -> bool:
    return len(_bare(value)) >= SHORTEST_MASKED


class Mask:
    def __init__(self, secrets: Iterable[tuple[str, str]] = ()) -> None:
        """Names and values. Of two names for one value, the last is shown."""
        named = list(secrets)
        self._names = {form: name for name, value in named for form in _forms(value)}
        self._pieces = {
            piece: name for name, value in named for key in _KEY.findall(value) for piece in _pieces_of(key)
        }

    def __bool__(self) -> bool:
        return bool(self._names)

    def text(self, text: str) -> str:
        """Also hides what is left of a value where the text was shortened."""
        if not self:
            return text
        bare = _bare(text)
        return labelled(text, _placed(text, [*self._whole(bare), *self._remnants(bare)]))

    def so_far(self, text: str) -> str:
        """For a text that is still coming: without an end that may be a value's beginning."""
        return self.text(text[: self.scan(text)[1]]) if self else text

    def within(self, value: Any, depth: int = 0) -> Any:
        """Every text in a value that came as JSON."""
        if isinstance(value, str):
            return self.text(value)
        if not self or not isinstance(value, Mapping | list | tuple):
            return value
        if depth > _DEEPEST:
            return None
        if isinstance(value, Mapping):
            return {self.within(key): self.within(item, depth + 1) for key, item in value.items()}
        return type(value)(self.within(item, depth + 1) for item in value)

    def scan(self, text: str) -> tuple[list[Span], int]:
        """The whole values in a piece of a stream, and where one begins that the next piece may complete."""
        bare = _bare(text)
        whole = _merged(self._whole(bare))
        begun = len(bare) - max((_overlap(bare, form, 1) for form in self._names), default=0)
        begun = next((span.end for span in whole if span.start < begun < span.end), begun)
        if begun == len(bare):
            return _placed(text, whole), len(text)
        spans = _placed(text, [*(span for span in whole if span.end <= begun), Span(begun, len(bare), "")])
        return spans[:-1], spans[-1].start

    def whole_in(self, text: str) -> list[Span]:
        return _placed(text, list(self._whole(_bare(text))))

    def pieces_in(self, text: str) -> Iterator[Span]:
        """A program that draws a screen may draw half of a key, then a spinner, and then the rest."""
        for word in _WORD.finditer(text) if self._pieces else ():
            for start, piece in enumerate(_pieces_of(word[1] or ""), word.start()):
                if name := self._pieces.get(piece):
                    yield Span(start, start + len(piece), name)

    def _whole(self, bare: str) -> Iterator[Span]:
        for form, name in self._names.items():
            start = bare.find(form)
            while start >= 0:
                yield Span(start, start + len(form), name)
                start = bare.find(form, start + len(form))

    def _remnants(self, bare: str) -> Iterator[Span]:
        bounds = [0, *(bound for cut in _CUT.finditer(bare) for bound in cut.span()), len(bare)]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            piece = bare[start:end]
            at_start = _SHORTEST_AT_A_CUT if start else _SHORTEST_AT_AN_EDGE
            at_end = _SHORTEST_AT_A_CUT if end < len(bare) else _SHORTEST_AT_AN_EDGE
            for form, name in self._names.items():
                if count := _overlap(form[1:], piece + "\0", at_start):
                    yield Span(start, start + count, name)
                if count := _overlap(piece, form, at_end):
                    yield Span(end - count, end, name)


NO_MASK = Mask()


class MaskedStream:
    """Hides values that come in pieces, by holding back what may be the beginning of one."""

    def __init__(self, *, keeps_width: bool = False) -> None:
        self._cover = starred if keeps_width else labelled
        self._tail = ""
        self._given = 0  # of the tail

    @property
    def is_holding(self) -> bool:
        return self._given < len(self._tail)

    def feed(self, mask: Mask, more: str) -> str:
        """The mask is given each time, since a secret may be set while a stream runs."""
        if not mask and not self._tail:
            return more
        text, given = self._tail + more, self._given
        spans, begun = mask.scan(text)
        self._tail, self._given = text[begun:], max(given - begun, 0)
        ready = self._covered(mask, text[:begun], spans, given)
        # Many a line ends in some value's first letter, and must not wait for the next line.
        return ready + self.release(mask) if len(_bare(self._tail)) < _SHORTEST_AT_A_CUT else ready

    def release(self, mask: Mask) -> str:
        """What is held back. Should the rest of a value follow after all, that is still hidden."""
        given, self._given = self._given, len(self._tail)
        return self._covered(mask, self._tail, mask.whole_in(self._tail), given)

    def _covered(self, mask: Mask, text: str, spans: list[Span], given: int) -> str:
        spans = _merged([*spans, *mask.pieces_in(text)])
        rest = [Span(max(start - given, 0), end - given, name) for start, end, name in spans if end > given]
        return self._cover(text[given:], rest)


def labelled(text: str, spans: list[Span]) -> str:
    return _replaced(text, spans, [f"[secret:{span.name}]" for span in spans])


def starred(text: str, spans: list[Span]) -> str:
    """For a terminal, where all that follows must stay in its place."""
    character = re.compile(f"({_LAYOUT.pattern})|.")
    covers = [character.sub(lambda found: found[1] or "*", text[start:end]) for start, end, _ in spans]
    return _replaced(text, spans, covers)


def _replaced(text: str, spans: list[Span], covers: list[str]) -> str:
    pieces, position = [], 0
    for span, cover in zip(spans, covers, strict=True):
        pieces += [text[position : span.start], cover]
        position = span.end
    return "".join(pieces) + text[position:]


def _bare(text: str) -> str:
    return _LAYOUT.sub("", text)


def _forms(value: str) -> set[str]:
    """The ways in which programs print a value without meaning to disguise it."""
    if not is_masked(value):
        return set()
    encoded = value.encode()
    escaped = json.dumps(value)[1:-1]
    forms = [value, escaped, escaped.replace("/", r"\/"), json.dumps(escaped)[1:-1], repr(value)[1:-1]]
    forms += [json.dumps(value, ensure_ascii=False)[1:-1], quote(value, safe=""), quote(value)]
    # The last characters of base64 depend on what follows the value.
    forms += [base64.b64encode(each).decode() for each in (encoded, encoded[: len(encoded) // 3 * 3])]
    forms += [each for password in URL_PASSWORD.findall(value) for each in (password, unquote(password))]
    forms += [line for line in value.splitlines() if len(_bare(line)) >= _SHORTEST_LINE]
    return {bare for bare in map(_bare, forms) if len(bare) >= SHORTEST_MASKED}


def _pieces_of(word: str) -> Iterator[str]:
    return (word[start : start + _SHORTEST_PIECE] for start in range(len(word) - _SHORTEST_PIECE + 1))


def _overlap(first: str, second: str, least: int) -> int:
    """The length of the longest end of `first` with which `second` begins and goes on. 0 if under `least`."""
    head = second[:least]
    start = first.find(head, max(len(first) - len(second) + 1, 0))
    while start >= 0 and not second.startswith(first[start:]):
        start = first.find(head, start + 1)
    return len(first) - start if start >= 0 else 0


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _placed(text: str, spans: list[Span]) -> list[Span]:
    """From places in the bare text to those in the text, in order and with none overlapping."""
    if not spans:
        return []
    places, shifts = [0], [0]
    for layout in _LAYOUT.finditer(text):
        places.append(layout.start() - shifts[-1])
        shifts.append(shifts[-1] + len(layout[0]))

    def place(index: int) -> int:
        return index + shifts[bisect_right(places, index) - 1]

    return [Span(place(start), place(end - 1) + 1, name) for start, end, name in _merged(spans)]
