"""Noticing that a project's folder or a worktree's is not where it was."""

import os
from collections.abc import Iterable

from roost.model.absences import project_gone, repository_gone, worktree_gone
from roost.model.errors import NotFound
from roost.model.records import Checkout, Project, Worktree
from roost.workbench.bench import Workbench
from roost.workbench.projects.find import is_within


def missing_folder(project: Project) -> NotFound | None:
    return None if os.path.isdir(project.path) else project_gone(project.name, project.path)


def missing_repository(
    project: Project, worktree: Worktree, checkouts: Iterable[Checkout]
) -> NotFound | None:
    for git_dir in (each.git_dir for each in checkouts if not os.path.isdir(each.git_dir)):
        of_the_project = missing_folder(project) if is_within(git_dir, project.path) else None
        return of_the_project or repository_gone(project.name, worktree.name, git_dir)
    return None


def why_gone(project: Project, worktree: Worktree) -> NotFound:
    """For one whose folder isn't there. A folder of the user's may have moved with its project."""
    of_the_project = missing_folder(project) if is_within(worktree.path, project.path) else None
    return of_the_project or worktree_gone(worktree.name, worktree.path, borrowed=worktree.borrowed)


def absence_of(bench: Workbench, project: Project, worktree: Worktree) -> NotFound | None:
    """For a listing, which can't wait for each worktree's steward."""
    if worktree.state != "ready":
        return None
    if found := missing_repository(project, worktree, bench.read.checkouts.of(worktree.id)):
        return found
    is_gone = bench.place_kind(worktree.place).on_this_machine and not os.path.isdir(worktree.path)
    return why_gone(project, worktree) if is_gone else None
