"""The folders that a database names, read without a server, and without changing or upgrading it."""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

_PROJECTS = "SELECT name, path FROM projects WHERE NOT forgotten ORDER BY name"
_CHECKOUTS = """
    SELECT projects.name, worktrees.name, worktrees.path, checkouts.git_dir
    FROM checkouts
    JOIN worktrees ON worktrees.id = checkouts.worktree_id
    JOIN projects ON projects.id = worktrees.project_id
    WHERE worktrees.state = 'ready'
    ORDER BY 1, 2
"""


class NamedCheckout(NamedTuple):
    project: str
    worktree: str
    path: str
    git_dir: str


@dataclass(frozen=True)
class NamedFolders:
    projects: list[tuple[str, str]]  # name and path
    checkouts: list[NamedCheckout]


def folders_named(database: str) -> NamedFolders:
    """None at all if it is missing, damaged, or of a schema that doesn't have them like this."""
    # Even a reader would leave a write-ahead log behind. While there is none, nobody has it open.
    mode = "mode=ro" if os.path.exists(f"{database}-wal") else "mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(f"{Path(database).as_uri()}?{mode}", uri=True)) as db:
            checkouts = [NamedCheckout(*row) for row in db.execute(_CHECKOUTS)]
            return NamedFolders(db.execute(_PROJECTS).fetchall(), checkouts)
    except sqlite3.Error:
        return NamedFolders([], [])
