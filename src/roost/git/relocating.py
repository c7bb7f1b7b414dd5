"""Making checkouts find a repository that has moved. Every step is safe to repeat."""

import os
from collections.abc import Sequence

from roost.git import folders, loans, submodules
from roost.git.layout import git_dir_of
from roost.git.program import Git, line_separated


def follow(path: str, old: str, new: str) -> None:
    """For a checkout and its submodules, whose git directories were at or below `old`."""
    _relink(path, old, new)
    if not (git_dir := git_dir_of(path)):
        return
    for repository in loans.submodule_repositories(git_dir):
        _borrow_anew(os.path.join(git_dir, repository, "objects", "info", "alternates"), old, new)
    for submodule in submodules.checked_out(path):
        _relink(submodule, old, new)


def repair(repository: str, moved_along: Sequence[str]) -> None:
    """For the user's own linked worktrees. One that git can't mend holds up nothing else."""
    Git.of(repository).attempt("worktree", "repair", "--", *moved_along)


def _relink(folder: str, old: str, new: str) -> None:
    dot_git = os.path.join(folder, ".git")
    if not (link := folders.read_text(dot_git).removeprefix("gitdir: ")):
        return  # the repository is embedded
    named = os.path.normpath(os.path.join(os.path.realpath(folder), link))
    if (git_dir := _moved(named, old, new)) == named:
        return
    if os.path.isfile(settings := os.path.join(git_dir, "config")):  # a submodule's, which names its folder
        Git(os.sep).run("config", "--file", settings, "--", "core.worktree", folder)
    folders.write_whole(dot_git, os.fsencode(f"gitdir: {git_dir}\n"))


def _borrow_anew(alternates: str, old: str, new: str) -> None:
    lenders = folders.read_text(alternates).splitlines()
    if (now := [_moved(each, old, new) for each in lenders]) != lenders:
        folders.write_whole(alternates, line_separated(now))


def _moved(path: str, old: str, new: str) -> str:
    return new + path.removeprefix(old) if f"{path}/".startswith(f"{old}/") else path
