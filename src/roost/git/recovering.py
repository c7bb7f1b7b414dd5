"""Bringing back a checkout whose folder was deleted by hand.

It is put together beside its place and then renamed, so no snapshot is ever taken of half of it.
"""

import os
from collections.abc import Mapping

from roost.git import branches, folders, members, resuming, submodules
from roost.git.checkouts import set_sparse, unregister
from roost.git.failures import printable
from roost.git.layout import git_dir_of, is_registration_of, open_checkout, registrations
from roost.git.program import Git
from roost.git.repository import commit_of, current_branch
from roost.model.changes import Snapshot
from roost.model.checkouts import CheckoutPlan
from roost.model.errors import Refusal

_UNFINISHED = "roost is bringing the worktree back"


def bring_back(plan: CheckoutPlan, snapshot: Snapshot | None, environment: Mapping[str, str]) -> bool:
    """Returns whether it has the snapshot's files. Over later commits they would read as undoing those.

    The plan's `vacant` folders are its members'. Safe to repeat.
    """
    parent, name = os.path.split(plan.path)
    yard = os.path.join(parent, f".{name}.recovering")
    if not git_dir_of(plan.path):
        if os.path.lexists(plan.path):
            raise Refusal(f"{printable(plan.path)} is in the way.", hint="Move it aside, then try again.")
        folders.remove(yard)
        try:
            _rebuild(plan, snapshot, os.path.join(yard, name), environment)
        finally:
            folders.remove(yard)
    git = Git(plan.path, environment)
    submodules.check_out(git, plan.repository, vacant=plan.vacant, if_possible=True)
    if not snapshot or not snapshot.head or commit_of(git, "HEAD") != snapshot.head:
        return False
    submodules.follow(git, plan.repository, snapshot.head, snapshot.tree)
    return True


def staged_otherwise(path: str) -> list[str]:
    """The files whose staged content is neither in a commit nor on disk. It may be the newest."""
    git, names = Git(path), ("diff", "--name-only", "--no-renames", "--ignore-submodules", "-z")
    return sorted(map(printable, set(git.fields(*names, "--cached")).intersection(git.fields(*names))))


def _rebuild(
    plan: CheckoutPlan, snapshot: Snapshot | None, draft: str, environment: Mapping[str, str]
) -> None:
    """Unless git has pruned it, its git directory still has the index, the reflog and any merge."""
    os.makedirs(draft)
    git, kept = Git(draft, environment), _registration(plan, draft)
    if kept:
        git_dir = kept
        folders.write_whole(os.path.join(draft, ".git"), os.fsencode(f"gitdir: {git_dir}\n"))
        folders.remove(os.path.join(git_dir, "roost"))  # all that it knows is of files that are gone
        if current_branch(git) == plan.branch:
            _require_branch(plan)
        git.run("checkout-index", "--all", "--force", "--index")
    else:
        git_dir = _register(plan, draft, snapshot)
        set_sparse(git, git_dir, plan.sparse)
        git.run("read-tree", "--reset", "-u", "HEAD")
    if plan.vacant:
        members.set_apart(draft, plan.vacant)
    if snapshot and commit_of(git, "HEAD") == snapshot.head:
        (resuming.put_files_back if kept else resuming.go_on_from)(draft, snapshot)
    if not kept:
        os.unlink(os.path.join(git_dir, "locked"))
    os.rename(draft, plan.path)


def _registration(plan: CheckoutPlan, draft: str) -> str | None:
    """One that an earlier try left unfinished is taken back."""
    for git_dir in registrations(plan.repository):
        if is_registration_of(git_dir, plan.path) or is_registration_of(git_dir, draft):
            if folders.read_text(os.path.join(git_dir, "locked")) != _UNFINISHED:
                return git_dir
            unregister(plan.repository, git_dir)
    return None


def _register(plan: CheckoutPlan, draft: str, snapshot: Snapshot | None) -> str:
    detached_at = snapshot.head if snapshot and not snapshot.branch else None
    options = ("--quiet", "--no-checkout", "--lock", "--reason", _UNFINISHED)
    with folders.exclusive(plan.repository):
        if not detached_at:
            _require_branch(plan)
            if elsewhere := branches.checked_out_at(plan.repository, plan.branch):
                raise Refusal(
                    f"The branch {printable(plan.branch)} is now checked out in {printable(elsewhere)}.",
                    hint="Switch that checkout to another branch, then try again.",
                )
        where = ("--detach", "--", draft, detached_at) if detached_at else ("--", draft, plan.branch)
        Git.of(plan.repository).run("worktree", "add", *options, *where)
    git_dir = open_checkout(draft).git_dir
    folders.write_whole(os.path.join(git_dir, "gitdir"), os.fsencode(f"{plan.path}/.git\n"))
    return git_dir


def _require_branch(plan: CheckoutPlan) -> None:
    if not branches.tip(plan.repository, plan.branch):
        branches.make(plan.repository, plan.branch, plan.start, "roost: back from a checkpoint")
