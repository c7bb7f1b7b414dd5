"""Tidying up, and bringing back what was deleted by hand."""

from typing_extensions import TypedDict

from roost.wire.server import Problem
from roost.wire.shapes import request
from roost.wire.worktrees import Worktree


class Tidied(TypedDict):
    checkpoints: int  # that were thinned out
    packed_objects: int
    output_bytes: int  # that were dropped
    check_checkouts: int  # that were removed
    problems: list[Problem]  # of the steps that failed


@request
class RecoverWorktree(TypedDict, total=False):
    environment: dict[str, str] | None


class Recovered(TypedDict):
    worktree: Worktree
    notices: list[str]
