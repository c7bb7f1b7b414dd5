"""Columns that line up, whatever script their text is in."""

import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from roost.cli.output import Style, styled
from roost.model.text import one_line

Cell: TypeAlias = str | tuple[str, Style]
Fit: TypeAlias = Callable[[str, int], list[str]]  # the lines of a text that is wider than its room

_GAP = "  "
_NARROWEST_LAST_COLUMN = 12
_WORD = re.compile(r"(?:`[^`]*`|\S)+")  # a quoted command stays on one line, to be copied


def cut_end(text: str, room: int) -> list[str]:
    text = text[:room]
    while width_of(text) >= room:
        text = text[:-1]
    return [text + "…"]


def cut_start(text: str, room: int) -> list[str]:
    """For paths, which differ at their ends."""
    return [cut_end(text[::-1], room)[0][::-1]]


def wrapped(text: str, room: int) -> list[str]:
    lines: list[str] = []
    for word in _WORD.findall(text):
        if lines and width_of(longer := f"{lines[-1]} {word}") <= room:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines or [""]


def print_table(
    headings: Sequence[str] | None, rows: Iterable[Sequence[Cell]], *, fit: Fit | None = cut_end
) -> None:
    """`fit` makes the last column suit a terminal. A pipe gets it whole."""
    head: list[Sequence[Cell]] = [[(heading, "dim") for heading in headings]] if headings else []
    table = [[_text_and_style(cell) for cell in row] for row in (*head, *rows)]
    widths = [max(width_of(text) for text, _ in column) for column in zip(*table, strict=True)][:-1]
    indent, room = sum(widths) + len(_GAP) * len(widths), None
    if sys.stdout.isatty() and (columns := os.get_terminal_size().columns):
        room = max(columns - indent, _NARROWEST_LAST_COLUMN)
    for *cells, (last, last_style) in table:
        padded = (
            styled(text, style) + " " * (width - width_of(text))
            for (text, style), width in zip(cells, widths, strict=True)
        )
        first, *further = fit(last, room) if fit and room and width_of(last) > room else [last]
        print(_GAP.join([*padded, styled(first, last_style)]).rstrip())
        for line in further:
            print(" " * indent + styled(line, last_style))


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _text_and_style(cell: Cell) -> tuple[str, Style]:
    return (one_line(cell), "plain") if isinstance(cell, str) else (one_line(cell[0]), cell[1])
