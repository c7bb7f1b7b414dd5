"""Making a linked worktree, and taking it back.

While one is unfinished, git's own lock on it carries a mark, as does the first entry in the reflog
of its branch. A finished one is known by its path and branch. Nothing else is ever deleted.
"""

import contextlib
import hashlib
import os
from collections.abc import Mapping

from roost.git import branches, folders, submodules
from roost.git.failures import printable
from roost.git.layout import git_dir_of, is_registration_of, open_checkout, registrations
from roost.git.program import Git, line_separated, vanished
from roost.git.repository import commit_of, current_branch, is_on, sparse_patterns
from roost.model.checkouts import CheckoutPlan, Sparse
from roost.model.errors import Invalid, NotFound, Refusal


def create(plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
    """All of it or nothing. `environment` is the user's, which filters and submodules may need."""
    if not os.path.isdir(plan.repository):
        raise vanished(plan.repository)
    if any(_is_unfinished(git_dir, plan) for git_dir in registrations(plan.repository)):
        discard(plan)
    if any(_is_finished(git_dir, plan) for git_dir in registrations(plan.repository)):
        return
    if os.path.lexists(plan.path) and not (os.path.isdir(plan.path) and not os.listdir(plan.path)):
        raise Refusal(f"{printable(plan.path)} is in the way.", hint="Move it aside, or choose another name.")
    require_possible_branch(plan)
    try:
        git_dir = _register(plan)
        fill(plan, environment)
        os.unlink(os.path.join(git_dir, "locked"))
    except (Refusal, OSError):
        with contextlib.suppress(Refusal, OSError):  # the first failure is the one to tell
            discard(plan)
        raise


def discard(plan: CheckoutPlan) -> None:
    """Take back what `create` made, however far it got. A branch that has gained commits stays."""
    if not os.path.isdir(plan.repository):
        return
    # By that name a repeat knows it, once its `.git` has gone. A new mark would need room on the disk.
    aside = f"{plan.path}.roost-discarded"
    for git_dir in registrations(plan.repository):
        if _is_finished(git_dir, plan):
            folders.remove(aside)
            os.rename(plan.path, aside)
        elif _is_unfinished(git_dir, plan):
            folders.remove(plan.path)
        elif os.path.lexists(plan.path) or not (
            os.path.lexists(aside) and is_registration_of(git_dir, plan.path)
        ):
            continue
        unregister(plan.repository, git_dir)
    folders.remove(aside)
    with folders.exclusive(plan.repository):
        if plan.new_branch and branches.reason_made(plan.repository, plan.branch) == mark_of(plan):
            branches.delete(plan.repository, plan.branch, plan.start)


def fill(plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
    """Give a worktree that was just added its files."""
    git = Git(plan.path, environment)
    set_sparse(git, open_checkout(plan.path).git_dir, plan.sparse)
    git.with_settings({"checkout.workers": "0"}).run("read-tree", "--reset", "-u", "HEAD")
    submodules.check_out(git, plan.repository, vacant=plan.vacant, if_possible=plan.goes_on)


def mark_of(plan: CheckoutPlan) -> str:
    return f"roost is making the worktree {hashlib.sha256(os.fsencode(plan.path)).hexdigest()[:16]}"


def _is_unfinished(git_dir: str, plan: CheckoutPlan) -> bool:
    return folders.read_text(os.path.join(git_dir, "locked")) == mark_of(plan)


def _is_finished(git_dir: str, plan: CheckoutPlan) -> bool:
    if git_dir != git_dir_of(plan.path) or _is_unfinished(git_dir, plan):
        return False
    return current_branch(Git.of(git_dir)) == plan.branch


def require_possible_branch(plan: CheckoutPlan) -> None:
    git, branch = Git.of(plan.repository), printable(plan.branch)
    if "\0" in branch or git.attempt("check-ref-format", "--branch", plan.branch).line != plan.branch:
        raise Invalid(f"git does not allow a branch named {branch!r}.", hint="Choose another name.")
    exists = branches.tip(plan.repository, plan.branch) is not None
    if not plan.new_branch:
        if not exists:
            raise NotFound(f"There is no branch {branch}.", hint="Check its spelling, or fetch it first.")
    elif exists and branches.reason_made(plan.repository, plan.branch) != mark_of(plan):
        raise Refusal(
            f"There is already a branch {branch}.", hint="Use it with --branch, or choose another name."
        )
    elif commit_of(git, plan.start) is None:
        raise NotFound(f"The repository has no commit {plan.start}.", hint="Choose another --base.")


def _register(plan: CheckoutPlan) -> str:
    """Add the worktree without its files, and return its git directory."""
    git = Git.of(plan.repository)
    os.makedirs(os.path.dirname(plan.path), exist_ok=True)
    for git_dir in registrations(plan.repository):
        if is_registration_of(git_dir, plan.path):  # of a folder that was deleted by hand
            unregister(plan.repository, git_dir)
    # git stumbles over a worktree that another git is adding, and over a locked configuration.
    with folders.exclusive(plan.repository):
        if elsewhere := branches.checked_out_at(plan.repository, plan.branch):
            raise Refusal(
                f"The branch {printable(plan.branch)} is checked out in {printable(elsewhere)}.",
                hint="Work there, or switch that checkout to another branch.",
            )
        if plan.new_branch:
            if branches.tip(plan.repository, plan.branch) != plan.start:
                branches.make(plan.repository, plan.branch, plan.start, mark_of(plan))
            if plan.track:
                git.run(
                    "branch", "--quiet", f"--set-upstream-to=refs/remotes/{plan.track}", "--", plan.branch
                )
        options = ("--quiet", "--no-checkout", "--lock", "--reason", mark_of(plan))
        git.run("worktree", "add", *options, "--", plan.path, plan.branch)
    return open_checkout(plan.path).git_dir


def unregister(repository: str, git_dir: str) -> None:
    """Not `git worktree prune`, which also forgets the user's worktrees on a disk that is unplugged."""
    discarded = os.path.join(repository, "roost-discarded")
    with folders.exclusive(repository):
        folders.remove(discarded)
        os.rename(git_dir, discarded)  # half of one would make every `git worktree` command fail
        folders.remove(discarded)


def set_sparse(git: Git, git_dir: str, sparse: Sparse | None) -> None:
    """git has copied the main checkout's patterns, but the launch may have come from another."""
    patterns = os.path.join(git_dir, "info", "sparse-checkout")
    if sparse:
        folders.write_whole(patterns, line_separated(sparse.patterns))
        if sparse_patterns(git.folder) != sparse:
            git.run("sparse-checkout", "init", "--cone" if sparse.cone else "--no-cone")
    elif os.path.exists(patterns):
        os.unlink(patterns)
        if is_on(git, "extensions.worktreeConfig"):
            git.run("config", "--worktree", "core.sparseCheckout", "false")
