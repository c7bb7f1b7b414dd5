"""A checkout that is made before its branch and its start are known.

It keeps the mark of an unfinished worktree, so `checkouts.discard` takes it back at any step.
"""

import os
import time
from collections.abc import Mapping

from roost.git import branches, checkouts, folders
from roost.git.layout import open_checkout
from roost.git.program import Git
from roost.git.repository import commit_of, sparse_patterns
from roost.git.trees import GITLINK, differences
from roost.model.checkouts import CheckoutPlan
from roost.model.errors import Refusal


def lay_out(plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
    checkouts.discard(plan)
    os.makedirs(os.path.dirname(plan.path), exist_ok=True)
    options = ("--quiet", "--detach", "--no-checkout", "--lock", "--reason", checkouts.mark_of(plan))
    with folders.exclusive(plan.repository):
        Git.of(plan.repository).run("worktree", "add", *options, "--", plan.path, plan.start)
    checkouts.fill(plan, environment)
    # Until then git reads again, at every look, each file that is from the same second as its index.
    time.sleep(1.05 - time.time() % 1)
    Git(plan.path, environment).attempt("update-index", "-q", "--refresh")


def take_over(plan: CheckoutPlan, environment: Mapping[str, str]) -> None:
    """Make it what `checkouts.create` would have made, with whatever its set-up has added. Or refuse."""
    git_dir, git = open_checkout(plan.path).git_dir, Git(plan.path, environment)
    if sparse_patterns(plan.path) != plan.sparse:
        raise _outdated("the patterns of the sparse checkout have changed")
    checkouts.require_possible_branch(plan)
    if commit_of(git, "HEAD") != plan.start:
        for path, *modes in differences(git, "HEAD", plan.start):
            if GITLINK in modes or os.path.basename(path) in (".gitmodules", ".gitattributes"):
                raise _outdated(f"{path} has changed")
        git.attempt("update-index", "-q", "--refresh")
        git.with_settings({"checkout.workers": "0"}).run("read-tree", "-m", "-u", "HEAD", plan.start)
    with folders.exclusive(plan.repository):
        if branches.tip(plan.repository, plan.branch) != plan.start:
            branches.make(plan.repository, plan.branch, plan.start, checkouts.mark_of(plan))
        git.run("symbolic-ref", "HEAD", f"refs/heads/{plan.branch}")
    folders.remove(os.path.join(git_dir, "locked"))


def _outdated(why: str) -> Refusal:
    return Refusal(f"Since it was made, {why}.", hint="Make a new one.")
