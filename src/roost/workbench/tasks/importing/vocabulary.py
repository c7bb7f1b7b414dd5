"""Statuses, priorities and ticks, as people and trackers spell them."""

import re
from collections.abc import Mapping
from typing import TypeVar

from roost.model.errors import Invalid
from roost.model.tasks import PRIORITIES, STATUSES, Priority, TaskStatus
from roost.workbench.tasks.importing.columns import folded
from roost.workbench.tasks.importing.notices import Notices, quoted

T = TypeVar("T")


def _by_spelling(meanings: Mapping[T, str]) -> dict[str, T]:
    return {folded(word) or word.strip(): key for key, words in meanings.items() for word in words.split(",")}


_STATUSES: dict[str, TaskStatus] = _by_spelling(
    {
        "backlog": "backlog, icebox, someday, later",
        "todo": "todo, open, opened, new, not started, unstarted, ready, reopened, not done, incomplete, "
        "selected for development, next, up next",
        "in_progress": "in progress, doing, started, wip, active, ongoing, working, in development, in dev",
        "in_review": "in review, review, reviewing, code review, needs review, under review",
        "done": "done, closed, complete, completed, finished, resolved, fixed, shipped, merged, released",
        "canceled": "canceled, cancelled, won't do, won't fix, not planned, duplicate, rejected, declined, "
        "dropped, abandoned, obsolete",
    }
)
_NEAREST_STATUSES: dict[str, TaskStatus] = _by_spelling(
    {
        "backlog": "triage, on hold, paused, deferred, idea, draft",
        "todo": "blocked, waiting, pending, planned, stuck",
        "in_review": "qa, in qa, testing, in testing, in test",
    }
)
_PRIORITIES: dict[str, Priority] = _by_spelling(
    {
        "urgent": "urgent, highest, critical, blocker, asap, very high",
        "high": "high, hi, h, major, important",
        "medium": "medium, med, m, mid, normal, moderate",
        "low": "low, lo, l, lowest, minor, trivial, very low",
        "none": "none, no, no priority, unprioritized, not set",
    }
)
_TICKS: dict[str, bool] = _by_spelling(
    {
        True: "true, yes, y, t, on, 1, x, done, checked, wahr, vrai, ✓, ✔, ☑, ☒, ✅",
        False: "false, no, n, f, off, 0, unchecked, falsch, faux, ☐, [ ], []",
    }
)
_FROM_THE_TOP: tuple[Priority, ...] = ("urgent", "high", "medium", "low", "low", "low")


def tick_in(text: str) -> bool | None:
    return _TICKS.get(folded(text) or text.rstrip("\N{VARIATION SELECTOR-16}"))


def is_cancellation(text: str) -> bool:
    return _STATUSES.get(folded(text)) == "canceled"


def status_in(text: str, where: str, notices: Notices) -> TaskStatus:
    if status := _STATUSES.get(folded(text)):
        return status
    status = _NEAREST_STATUSES.get(folded(text))
    if status is None and not text.isdigit() and (tick := tick_in(text)) is not None:
        status = "done" if tick else "todo"
    if status is None:
        raise Invalid(f"{quoted(text)} is not a status.", hint=f"Use one of {', '.join(STATUSES)}.")
    notices.add(f"Read the status {quoted(text)} as {status}", where)
    return status


def priority_in(text: str, where: str, notices: Notices, *, zero_is_none: bool) -> Priority:
    word = folded(text)
    # "High priority", "2 - High" and "P1 (high)" all say it in a word.
    if priority := _PRIORITIES.get(word) or _PRIORITIES.get(re.sub(r"^p?\d|p?\d$|priority", "", word)):
        return priority
    if level := re.fullmatch(r"p([0-5])", word):
        priority, scale = _FROM_THE_TOP[int(level[1])], "P0"
    elif level := re.fullmatch(r"([1-5])(\.0+)?", text):
        priority, scale = _FROM_THE_TOP[int(level[1]) - 1], "1"
    elif word == "0" and zero_is_none:
        return "none"
    else:
        raise Invalid(f"{quoted(text)} is not a priority.", hint=f"Use one of {', '.join(PRIORITIES)}.")
    notices.add(f"Read the priority {quoted(text)} as {priority}, taking {scale} for the highest", where)
    return priority
