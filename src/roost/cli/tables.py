"""Columns that line up, whatever script their text is in."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from roost.cli.output import Style, styled
from roost.model.text import one_line

Cell: TypeAlias = str | tuple[str, Style]

_GAP = "  "
_NARROWEST_LAST_COLUMN = 12


def print_table(headings: Sequence[str] | None, rows: Iterable[Sequence[Cell]], *, cut: bool = True) -> None:
    """With `cut`, the last column is shortened to fit a terminal."""
    head: list[Sequence[Cell]] = [[(heading, "dim") for heading in headings]] if headings else []
    table = [[_text_and_style(cell) for cell in row] for row in (*head, *rows)]
    widths = [max(width_of(text) for text, _ in column) for column in zip(*table, strict=True)][:-1]
    room = None
    if cut and sys.stdout.isatty() and (columns := os.get_terminal_size().columns):
        room = max(columns - sum(widths) - len(_GAP) * len(widths), _NARROWEST_LAST_COLUMN)
    for *cells, (last, last_style) in table:
        padded = (
            styled(text, style) + " " * (width - width_of(text))
            for (text, style), width in zip(cells, widths, strict=True)
        )
        print(_GAP.join([*padded, styled(_shortened(last, room), last_style)]).rstrip())


def width_of(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _text_and_style(cell: Cell) -> tuple[str, Style]:
    return (one_line(cell), "plain") if isinstance(cell, str) else (one_line(cell[0]), cell[1])


def _shortened(text: str, room: int | None) -> str:
    if room is None or width_of(text) <= room:
        return text
    text = text[:room]
    while width_of(text) >= room:
        text = text[:-1]
    return text + "…"
