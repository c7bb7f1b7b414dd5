"""From rows and JSON objects to drafts."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TypeVar

from roost.model.durations import minutes_in
from roost.model.errors import Invalid
from roost.model.tasks import THE_USER, Details, Draft, Priority, Step, TaskStatus
from roost.model.text import listed, one_line
from roost.workbench.tasks.importing import cells, vocabulary
from roost.workbench.tasks.importing.bounds import MOST_TASKS, require_at_most
from roost.workbench.tasks.importing.columns import DERIVED, LISTS, Column, Record, column_named, folded
from roost.workbench.tasks.importing.dates import Dates, Order
from roost.workbench.tasks.importing.notices import Notices, located, quoted

T = TypeVar("T")

_PROSE = ("title", "description")
_NOBODY = ("unassigned", "noassignee", "nobody", "noone", "anyone")


@dataclass
class _Row:
    """A record's values, by the field that each is for."""

    where: str
    names: dict[str, str] = field(default_factory=dict)  # as the file spells them
    values: dict[str, list[object]] = field(default_factory=dict)

    def all(self, name: str, read: Callable[[object], list[T]]) -> list[T]:
        with located(f"{self.where}, {self.names.get(name)}"):
            return [part for value in self.values.get(name, ()) for part in read(value)]

    def one(self, name: str, read: Callable[[str], T]) -> T | None:
        return next(iter(self.all(name, lambda value: [read(cells.as_text(value))])), None)

    def line(self, name: str) -> str | None:
        return self.one(name, one_line)


def drafts_from(
    records: Sequence[Record], order: Order | None, assignees: Collection[str], notices: Notices
) -> list[Draft]:
    unused: dict[str, None] = {}
    rows = [row for record in records if (row := _sorted_out(record, unused, notices))]
    require_at_most(len(rows), MOST_TASKS, "tasks")
    if unused:
        notices.add(f"Left out what roost has no field for: {listed(map(quoted, unused), 20)}")
    dates = Dates(
        order, [text for row in rows for name in ("due", "planned") if (text := row.line(name))], notices
    )
    names = {folded(name) for record in records for name, _ in record.cells}
    titles = {row.line("title") or "" for row in rows}
    return [_Drafter(row, names, titles, dates, assignees, notices).draft() for row in rows]


def _sorted_out(record: Record, unused: dict[str, None], notices: Notices) -> _Row | None:
    row = _Row(record.where)
    known: list[tuple[Column, str, object]] = []
    for name, value in record.cells:
        column = column_named(name)
        if cells.is_empty(value):
            continue
        if column and column.field not in _PROSE and cells.is_placeholder(value):
            if column.field != "priority":  # for which "none" is a value
                notices.add(f"Read {quoted(value)} as an empty {name}", record.where)
        elif column:
            known.append((column, name, value))
        elif folded(name) not in DERIVED:
            unused[name] = None
    # Were a lesser name to stand in for an empty title, an "Action" column could supply "delete".
    title_rank = min(
        (
            column.rank
            for name, _ in record.cells
            if (column := column_named(name)) and column.field == "title"
        ),
        default=0,
    )
    for column, name, value in sorted(known, key=lambda cell: cell[0].rank):
        taken = row.names.get(column.field)
        if column.field == "title" and column.rank > title_rank:
            unused[name] = None
        elif taken is None or column.field in LISTS:
            row.names.setdefault(column.field, name)
            row.values.setdefault(column.field, []).append(value)
        elif folded(taken) == folded(name) and row.values[column.field] != [value]:
            raise Invalid(
                f"{record.where.capitalize()} gives {name} twice: {quoted(row.values[column.field][0])} and "
                f"{quoted(value)}.",
                hint="Remove or rename one.",
            )
        elif folded(name) not in DERIVED and folded(taken) != folded(name):
            unused[name] = None
    if row.line("title"):
        return row
    # Sheets come with ids and checkboxes filled in far below the last task.
    if said := [value for column, _, value in known if column.field not in ("name", "done")]:
        raise Invalid(
            f"{record.where.capitalize()} has {quoted(said[0])} but no title.",
            hint="Give it one, or remove it.",
        )
    notices.add("Left out an entry that has no title", record.where)
    return None


@dataclass(frozen=True)
class _Drafter:
    row: _Row
    columns: Collection[str]  # all that the file has, folded; they tell which tracker wrote it
    titles: Collection[str]
    dates: Dates
    assignees: Collection[str]
    notices: Notices

    def draft(self) -> Draft:
        row = self.row
        details = Details(
            title=row.line("title") or "",
            description="".join(row.all("description", lambda value: [cells.as_paragraphs(value)])),
            done_when=tuple(step.text for step in row.all("done_when", self._steps)),
            subtasks=tuple(row.all("subtasks", self._steps)),
            priority=row.one("priority", self._priority) or "none",
            due=row.one("due", self._date),
            planned=row.one("planned", self._date),
            estimate=row.one("estimate", self._minutes) or None,
            labels=tuple(dict.fromkeys(row.all("labels", cells.as_names))),
            assignee=self._assignee(),
            place=row.line("place"),
            folder=row.line("folder"),
            mcp_servers=tuple(dict.fromkeys(row.all("mcp_servers", cells.as_names))),
        )
        after = tuple(dict.fromkeys(map(_id, row.all("after", self._predecessors))))
        return Draft(details, self._status(), row.one("name", _id), after, row.where)

    @property
    def _is_from_linear(self) -> bool:
        return any(
            name in self.columns for name in ("cyclenumber", "cyclename", "prioritylabel", "identifier")
        ) or ("team" in self.columns and "id" in self.columns)

    def _notice(self, notice: str) -> None:
        self.notices.add(notice, self.row.where)

    def _steps(self, value: object) -> list[Step]:
        steps = cells.as_steps(value)
        if isinstance(value, str) and len(steps) == 1 and not value.endswith("]"):
            steps = cells.as_steps(re.sub(r";| \| ", "\n", value))
            if len(steps) > 1:
                self._notice("Split a list that is on one line at its semicolons or bars")
        return steps

    def _date(self, text: str) -> str:
        return self.dates.read(text, self.row.where)

    def _priority(self, text: str) -> Priority:
        return vocabulary.priority_in(text, self.row.where, self.notices, zero_is_none=self._is_from_linear)

    def _status(self) -> TaskStatus:
        status = self.row.one("status", lambda text: vocabulary.status_in(text, self.row.where, self.notices))
        if status == "done" and self.row.one("resolution", vocabulary.is_cancellation):
            return "canceled"
        ticked = self.row.one("done", self._is_ticked)
        if status and ticked is not None and ticked != (status == "done") and status != "canceled":
            self._notice(f"Went by the status where {quoted(self.row.names['done'])} disagrees with it")
        return status or ("done" if ticked else "todo")

    def _is_ticked(self, text: str) -> bool:
        if (tick := vocabulary.tick_in(text)) is not None:
            return tick
        # Trackers give the day on which it was completed.
        for order in ("dmy", "mdy"):
            with suppress(Invalid):
                return bool(Dates(order, (), Notices()).read(text, ""))
        raise Invalid(f"{quoted(text)} is neither yes nor no.", hint="Write yes or no.")

    def _minutes(self, text: str) -> int | None:
        name = self.row.names["estimate"]
        text = unicodedata.normalize("NFKC", text).removeprefix("'")
        if re.fullmatch(r"\d(\.\d+)?[eE][-+]?\d\d?", text):  # a spreadsheet's scientific format
            text = f"{Decimal(text):f}"
        if not re.fullmatch(r"\d[\d.,]*|\.\d+", text):
            return minutes_in(text)
        column = column_named(name)
        unit = (column and column.unit) or self._unit_of_tracker(name)
        if unit == "points":
            self._notice("Left out an estimate in points, which is no length of time")
            return None
        if unit is None and text.strip("0.,"):
            raise Invalid(
                f"{quoted(text)} has no unit.",
                hint=f'Write {text}m or {text}h, or name the column "{name} (minutes)" or "{name} (hours)".',
            )
        return minutes_in(f"{text}{unit or 'm'}")

    def _unit_of_tracker(self, name: str) -> str | None:
        if self._is_from_linear:
            return "points"
        if folded(name) == "timeoriginalestimate" or (
            folded(name) == "originalestimate" and "issuekey" in self.columns
        ):
            self._notice("Read Jira's estimate as seconds")
            return "s"
        if folded(name) != "estimate":
            return None
        if all(own in self.columns for own in ("key", "donewhen")):  # as `roost task list` prints them
            return "m"
        if not isinstance(self.row.values["estimate"][0], str):
            self._notice("Read an estimate without a unit as minutes")
            return "m"
        return None

    def _assignee(self) -> str | None:
        people = [name for name in self.row.all("assignee", cells.as_names) if folded(name) not in _NOBODY]
        if not people:
            return None
        known = {folded(name) + ending: name for name in self.assignees for ending in ("", "code", "cli")}
        meant = {known.get(folded(person)) for person in people}
        if len(meant) == 1 and (assignee := meant.pop()):
            return assignee
        self._notice(
            f"Left out the assignee {quoted(', '.join(people))}, and assigned the task to {THE_USER} so that "
            "no agent takes it"
        )
        return THE_USER

    def _predecessors(self, value: object) -> list[str]:
        if isinstance(value, str) and one_line(value) in self.titles:  # which may hold a comma
            return [one_line(value)]
        names = cells.as_names(value)
        are_keys = re.compile(r"([A-Z][A-Z0-9]*-\d+\s*|#\d+\s*)+").fullmatch
        return [part for name in names for part in (name.split() if are_keys(name) else [name])]


def _id(text: str) -> str:
    """12, #12 and a spreadsheet's 12.0 are the same."""
    number = re.fullmatch(r"#?(\d+)(\.0+)?", text)
    return number[1] if number else one_line(text)
