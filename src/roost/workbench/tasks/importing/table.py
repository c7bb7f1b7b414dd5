"""The rows of a CSV or TSV file, wherever its header is and whatever separates its cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from roost.model.errors import Invalid
from roost.workbench.tasks.importing.bounds import MOST_CELLS, require_at_most
from roost.workbench.tasks.importing.columns import Record, column_named, folded
from roost.workbench.tasks.importing.notices import Notices, quoted

_DELIMITERS = ",;\t|"
_DECLARED = re.compile(r'\A"?sep=([^"\n])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_MOST_ROWS_ABOVE = 50
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)
_FOOTER = re.compile(
    r"(generated|exported|printed|downloaded) (at|on|by|from)\b|\(?\d+ rows\b", re.IGNORECASE
)
_BROKEN_FORMULA = re.compile(r"#(NAME\?|REF!|VALUE!|DIV/0!|NUM!|ERROR!)|#{5,}")


class _Row(NamedTuple):
    line: int
    cells: list[str]


class _Header(NamedTuple):
    delimiter: str
    row: _Row
    known: int


def has_header(text: str, least_columns: int) -> bool:
    header = _find_header(text)
    return header is not None and header.known >= least_columns


def has_columns(text: str) -> bool:
    """Whether every line has the same number of cells, which a list of titles is unlikely to."""
    for delimiter in _DELIMITERS:
        with suppress(Invalid):
            widths = [len(row.cells) for row in _rows(text, delimiter)]
            if len(widths) > 1 and min(widths) == max(widths) > 1:
                return True
    return False


def read(text: str, notices: Notices) -> list[Record]:
    if not text.strip():
        return []
    header = _find_header(text)
    if header is None:
        raise Invalid(
            f"No row names a title column; the first is {quoted(text.strip().splitlines()[0])}.",
            hint="Put a header such as title,description,due above the tasks.",
        )
    names = header.row.cells
    rows = list(_rows(text, header.delimiter))
    require_at_most(len(rows) * len(names), MOST_CELLS, "cells")
    records = []
    for row in rows:
        where = f"line {row.line}"
        if row.line < header.row.line:
            notices.add("Left out what is above the header", where)
        elif row.line == header.row.line:
            continue
        elif _spelled_alike(row.cells, names):
            notices.add("Left out a repeat of the header", where)
        elif _is_remark(row.cells, len(names), is_near_end=row in rows[-3:]):
            notices.add(f"Left out {quoted(next(filter(None, row.cells)))}, which is no task", where)
        else:
            records.append(_record(row, header, notices))
    return records


def _record(row: _Row, header: _Header, notices: Notices) -> Record:
    where, names = f"line {row.line}", header.row.cells
    if extra := next(filter(None, row.cells[len(names) :]), None):
        raise Invalid(
            f"Line {row.line} has more cells than the header: {quoted(extra)} is in no column.",
            hint=f"Put double quotes around a cell that holds {header.delimiter!r}.",
        )
    if any(names[len(row.cells) :]):
        notices.add("Read the cells that a short row lacks as empty", where)
    cells: list[tuple[str, object]] = []
    for number, name in enumerate(names):
        cell = row.cells[number] if number < len(row.cells) else ""
        if _BROKEN_FORMULA.fullmatch(cell) and column_named(name):
            raise Invalid(
                f"Line {row.line}: {name} is {quoted(cell)}, a spreadsheet's error.",
                hint="Mend the cell and save the file again.",
            )
        cells.append((name or f"column {number + 1}", cell))
    return Record(where, cells)


def _spelled_alike(cells: list[str], names: list[str]) -> bool:
    pairs = zip_longest(filter(None, cells), filter(None, names))
    return all(cell and name and folded(cell) == folded(name) for cell, name in pairs)


def _is_remark(cells: list[str], width: int, *, is_near_end: bool) -> bool:
    first, *others = filter(None, cells)
    if not others and (first.startswith("# ") or re.fullmatch(r"[-=+|\s]{3,}", first)):
        return True
    if all(re.fullmatch(r":?-{3,}:?", cell) for cell in (first, *others)):
        return True
    if not is_near_end or width == 1:
        return False
    if _TOTAL.fullmatch(first):
        return all(re.match(r"[\d=]", cell) for cell in others)
    return not others and bool(_FOOTER.match(first))


def _find_header(text: str) -> _Header | None:
    declared = _DECLARED.match(text)
    found = [header for each in (declared[1] if declared else _DELIMITERS) if (header := _header(text, each))]
    return max(found, key=lambda header: (header.known, len(header.row.cells)), default=None)


def _header(text: str, delimiter: str) -> _Header | None:
    """A sheet's own title may be "Tasks", so a row with more known names beats an earlier one."""
    best = None
    with suppress(Invalid):  # reading the rows will say so, if this is the delimiter
        for row in islice(_rows(text, delimiter), _MOST_ROWS_ABOVE):
            fields = {column.field for cell in row.cells if (column := column_named(cell))}
            if "title" not in fields:
                if len(fields) > 2:
                    break  # a header without a title; below it, "Task" would be a value
                continue
            if len(fields) > 1:
                return _Header(delimiter, row, len(fields))
            if best is None or folded("".join(best.row.cells)) == "tasks":
                best = _Header(delimiter, row, 1)
    return best


def _rows(text: str, delimiter: str) -> Iterator[_Row]:
    """Those that hold something, each with the line on which it starts."""
    text = _DECLARED.sub("", text)
    # Columns that were lined up by hand have spaces after a closing quote, which `csv` refuses.
    mark = re.escape(delimiter)
    padded = rf'(?:^|(?<={mark})) *("[^"]*(?:""[^"]*)*") *(?={mark}|$)'
    text = re.sub(padded, r"\1", text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(cleaned := [_cell(cell) for cell in cells]):
                yield _Row(line, cleaned)
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise Invalid(
                f"Line {line} has a cell of over {csv.field_size_limit():,} characters, which is the limit.",
                hint="Shorten it, or close its quote.",
            ) from None
        start = quoted(text.split("\n")[line - 1])
        raise Invalid(
            f"Line {line}, {start}, is not valid CSV: {error}.",
            hint='Close each quote, and write a quote inside a quoted cell as "".',
        ) from None


def _cell(cell: str) -> str:
    """Without the guards that keep a spreadsheet from taking text for a number or a formula."""
    cell = cell.strip().strip("\N{ZERO WIDTH SPACE}")
    if literal := re.fullmatch(r'="([^"]*)"', cell):
        return literal[1]
    return re.sub(r"^'(?=[-=+@])", "", cell)
