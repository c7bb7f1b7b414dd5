"""Putting the user's checkout back after git failed while it moved the files, as on a full disk.

git then leaves some of them new, some empty and some missing. Only a file that had no edit before, and
now holds no more than the start of its new content, is touched: so nothing of the user's is lost.
"""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import dataclass

from roost.git import branches, folders
from roost.git.advancing import checkout_on, staged_against
from roost.git.program import Git, nul_separated
from roost.git.trees import (
    ABSENT,
    GITLINK,
    Difference,
    changed_entries,
    differences,
    folders_above,
    put_entries,
)


@dataclass(frozen=True)
class Move:
    """Of a branch, with the checkout that is on it."""

    git_dir: str
    branch: str
    old: str
    new: str
    folder: str
    unedited: tuple[Difference, ...]


def foresee(git_dir: str, branch: str, old: str, new: str, environment: Mapping[str, str]) -> Move | None:
    """Before the move. None if no files will move."""
    if not (folder := checkout_on(git_dir, branch)):
        return None
    git = Git(folder, environment)
    edited = staged_against(git, old) | _unstaged(git)
    unedited = (
        change
        for change in differences(git, old, new)
        if change.path not in edited
        and GITLINK not in (change.old_mode, change.new_mode)
        and (change.old_mode != ABSENT or not os.path.lexists(os.path.join(folder, change.path)))
    )
    return Move(git_dir, branch, old, new, folder, tuple(unedited))


def take_back(move: Move, environment: Mapping[str, str]) -> None:
    """Safe to repeat. It does nothing once the branch has moved, or the checkout has left it."""
    is_still_on_it = branches.checked_out_at(move.git_dir, move.branch) == move.folder
    if not is_still_on_it or branches.tip(move.git_dir, move.branch) != move.old:
        return
    git = Git(move.folder, environment)
    added = {change.path for change in move.unedited if change.old_mode == ABSENT}
    for path in added:  # first, since that makes room
        if os.path.lexists(os.path.join(move.folder, path)) and _is_gits_doing(git, move.new, path):
            _remove(move.folder, path)
    unedited = {change.path for change in move.unedited}
    staged = (unedited & staged_against(git, move.old)) - staged_against(git, move.new)
    put_entries(git, (entry for entry in changed_entries(git, move.new, move.old) if entry.path in staged))
    harmed = [path for path in (unedited - added) & _unstaged(git) if _is_gits_doing(git, move.new, path)]
    if harmed:
        git.run("checkout-index", "--force", "-z", "--stdin", stdin=nul_separated(harmed))


def _unstaged(git: Git) -> set[str]:
    return set(git.fields("diff", "--name-only", "-z", "--no-renames", "--no-relative", "--"))


def _is_gits_doing(git: Git, commit: str, path: str) -> bool:
    file = os.path.join(git.folder, path)
    if folders.obstacle_above(git.folder, path) or (os.path.isdir(file) and not os.path.islink(file)):
        return False
    if not os.path.lexists(file):
        return True
    if os.path.islink(file):
        return git.attempt("cat-file", "blob", f"{commit}:{path}").line == os.readlink(file)
    with open(file, "rb") as opened:
        content = opened.read()
    return not content or git.attempt("cat-file", "--filters", f"{commit}:{path}").output.startswith(content)


def _remove(top: str, path: str) -> None:
    folders.remove(os.path.join(top, path))
    with contextlib.suppress(OSError):  # it has other files
        for folder in sorted(folders_above(path), key=len, reverse=True):
            os.rmdir(os.path.join(top, folder))
