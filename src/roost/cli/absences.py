"""Telling of folders that are gone, where a command works without them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from roost.cli.output import note

if TYPE_CHECKING:
    from collections.abc import Iterable

    from roost.wire.worktrees import Project, Worktree


def tell_of_absences(found: Iterable[Project | Worktree]) -> None:
    """Once for a project that has moved, however many worktrees it has."""
    problems = filter(None, (each["absence"] for each in found))
    for text in dict.fromkeys(f"{problem['message']} {problem['hint']}" for problem in problems):
        note(text)
