"""What people and trackers call a task's fields."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

_LONGEST_NAME = 200  # characters
# Where a file has several names for one field, the earlier wins.
_NAMES = {
    "title": "title, task title, issue title, summary, task name, task, name, subject, card name, "
    "item, action item, action, issue, tasks, content, text, what",
    "description": "description, task description, desc, body, details, notes, note, card description",
    "done_when": "done when, acceptance criteria, definition of done, criteria, acceptance, dod",
    "subtasks": "subtasks, subtask, checklist, steps",
    "status": "status, task status, state, stage, column, list name",
    "done": "done, completed, complete, is done, is completed, checked, finished, closed",
    "resolution": "resolution, state reason",
    "priority": "priority label, priority, prio, pri, importance, urgency",
    "due": "due, due date, due on, due by, due at, date due, deadline, target date, end date",
    "planned": "planned, planned date, planned for, planned start, scheduled, start date, start on, start",
    "estimate": "estimate, original estimate, time original estimate, time estimate, estimated time, "
    "estimated, estimation, est, duration, effort",
    "labels": "labels, label, tags, tag, categories, category",
    "assignee": "assignee, assignees, assigned to, assigned, owner, who, responsible, harness, agent",
    "place": "place",
    "folder": "folder, directory",
    "mcp_servers": "mcp servers, mcp server, mcp",
    "after": "after, depends on, dependencies, dependency, depends, blocked by, predecessors, predecessor, "
    "inward issue link blocks",
    "name": "key, issue key, task key, identifier, number, issue number, task id, id, issue id",
}
_UNITS = {
    "s": "seconds secs sec s",
    "m": "minutes mins min m",
    "h": "hours hrs hr h",
    "d": "days d",
    "points": "points pts",
}
# In `roost task list --json`, what roost works out or records by itself.
_DERIVED = "id project blocked waitsfor before outcome createdby createdat updatedat session usage"
DERIVED = frozenset(_DERIVED.split())
LISTS = frozenset({"done_when", "subtasks", "labels", "mcp_servers", "after", "assignee"})


@dataclass(frozen=True)
class Record:
    """A row, or a JSON object. A name may repeat, as Jira's Labels does."""

    where: str
    cells: list[tuple[str, object]]


@dataclass(frozen=True)
class Column:
    field: str
    rank: int
    unit: str | None = None  # of an estimate, where the name gives it


def folded(name: str) -> str:
    """Without what varies between spellings: case, spaces, punctuation and emoji."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _columns() -> dict[str, Column]:
    columns = {
        folded(name): Column(field, rank)
        for field, names in _NAMES.items()
        for rank, name in enumerate(names.split(","))
    }
    for unit, spellings in _UNITS.items():
        for rank, name in enumerate([*_NAMES["estimate"].split(","), "", "story"]):
            for spelling in spellings.split() if name else spellings.split()[:1]:
                for joint in ("", "in"):
                    # A lone letter needs its bracket or space, or "Estimates" would be in seconds.
                    key = f"{folded(name)}{joint}{' ' if len(spelling) == 1 else ''}{spelling}"
                    columns[key] = Column("estimate", rank, unit)
    return columns


_COLUMNS = _columns()


@lru_cache(maxsize=1024)
def column_named(name: str) -> Column | None:
    if len(name) > _LONGEST_NAME:  # any cell is tried as a header's
        return None
    name = re.sub(r"(?i)^\s*custom field\s*\((.*)\)\s*$", r"\1", name)
    if column := _COLUMNS.get("number" if name == "#" else folded(name)):
        return column
    if letter := re.fullmatch(r"(.+)[\W_]([a-zA-Z])\W*", name):
        return _COLUMNS.get(f"{folded(letter[1])} {letter[2].lower()}") or _without_remark(name)
    return _without_remark(name)


def _without_remark(name: str) -> Column | None:
    return _COLUMNS.get(folded(re.sub(r"(?i)\((optional|required|s)\)", "", name)))
