"""A copy of a database that a server may be writing to."""

import sqlite3
from contextlib import closing
from pathlib import Path

from roost.model.errors import Refusal

_GIT_DIRS = "SELECT git_dir FROM repositories UNION SELECT git_dir FROM checkouts ORDER BY 1"


def copy_database(path: str, target: str) -> list[str]:
    """As of one moment, and without upgrading it. Returns the git directories that it names."""
    try:
        with (
            closing(sqlite3.connect(f"{Path(path).as_uri()}?mode=rw", uri=True)) as original,
            closing(sqlite3.connect(target)) as copy,
        ):
            original.backup(copy)
            return [git_dir for (git_dir,) in copy.execute(_GIT_DIRS)]
    except sqlite3.Error as error:
        raise Refusal(
            f"Can't copy {path}: {error}.", hint=f"Check it with `roost doctor`, and that {target} has room."
        ) from None
