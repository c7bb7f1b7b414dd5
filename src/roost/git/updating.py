"""Carrying out an update's plan, or taking it back. Either can be repeated from wherever it was cut off."""

import os

from roost.git import folders, restoring, submodules, update_plans
from roost.git.layout import Checkout, open_checkout, repository_of, scratch_folder
from roost.git.program import nul_separated
from roost.git.repository import commit_of, is_on
from roost.git.trees import changed_entries, differences, index_entries, put_entries, update_index
from roost.git.update_plans import Plan, Stance


def carry_out(path: str, plan_commit: str) -> None:
    checkout = open_checkout(path)
    plan = update_plans.read(checkout.git, plan_commit)
    reached = (commit_of(checkout.git, "HEAD"), commit_of(checkout.git, "MERGE_HEAD"))
    if reached != (plan.new.head, plan.new.merging):  # these come last, and people may have worked on since
        _move(checkout, plan, plan.old, plan.new, f"roost update: {plan.message}")


def take_back(path: str, plan_commit: str) -> None:
    checkout = open_checkout(path)
    plan = update_plans.read(checkout.git, plan_commit)
    _move(checkout, plan, plan.new, plan.old, f"roost undo: {plan.message}")


def _move(checkout: Checkout, plan: Plan, start: Stance, end: Stance, reason: str) -> None:
    """Only paths that differ between the two are touched."""
    git = checkout.git
    with scratch_folder(checkout) as scratch:
        _move_files(checkout, os.path.join(scratch, "index"), start, end)
        submodules.follow(git, repository_of(checkout.git_dir), start.files, end.files)
        _move_index(checkout, start, end)
        if commit_of(git, "HEAD") != end.head:
            git.run("update-ref", "-m", reason, "HEAD", end.head, start.head)
        message, merge_head = (os.path.join(checkout.git_dir, name) for name in ("MERGE_MSG", "MERGE_HEAD"))
        if end.merging:
            git.run("update-ref", "--no-deref", "ORIG_HEAD", end.head)
            folders.write_whole(message, os.fsencode(f"{plan.message}\n"))
            folders.write_whole(merge_head, f"{end.merging}\n".encode())
        elif start.merging:
            folders.remove(merge_head)
            folders.remove(message)


def _move_files(checkout: Checkout, index: str, start: Stance, end: Stance) -> None:
    target = checkout.git.with_index(index)
    target.run("read-tree", end.files)
    changes = differences(target, start.files, end.files)
    writes = {change.path for change in changes if change.new_mode not in restoring.NO_FILE}
    deletions = {change.path for change in changes if change.old_mode not in restoring.NO_FILE} - writes
    rules = {path for path in writes | deletions if os.path.basename(path) == ".gitattributes"}
    restoring.write_out(target, deletions, writes & rules)  # they say how the rest is written
    restoring.write_out(target, (), writes - rules)


def _move_index(checkout: Checkout, start: Stance, end: Stance) -> None:
    """Entry by entry, so the others keep their flags and file times."""
    git = checkout.git
    unusual = index_entries(git, unusual_only=True)
    conflicted = {stage.partition("\t")[2] for stage in (*start.stages, *end.stages)}
    update_index(git, conflicted, "--force-remove")
    put_entries(git, changed_entries(git, start.index, end.index))
    if end.stages:
        update_index(git, conflicted, "--force-remove")
        git.run("update-index", "-z", "--index-info", stdin=nul_separated(end.stages))
    elif conflicted:
        entries = git.fields("ls-tree", "-r", "-z", end.index)
        resolved = (entry for entry in entries if entry.partition("\t")[2] in conflicted)
        git.run("update-index", "-z", "--index-info", stdin=nul_separated(resolved))
    git.attempt("update-index", "-q", "--unmerged", "--refresh")
    merged = {entry.path for entry in index_entries(git) if not entry.stage} if unusual else set()
    update_index(git, merged & {entry.path for entry in unusual if entry.skips_worktree}, "--skip-worktree")
    update_index(git, merged & {e.path for e in unusual if e.assumed_unchanged}, "--assume-unchanged")
    if is_on(git, "core.sparseCheckout"):
        git.run("sparse-checkout", "reapply")
