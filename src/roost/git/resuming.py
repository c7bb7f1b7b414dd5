"""Bringing a new checkout to where another one was when its last snapshot was taken."""

import os
from collections.abc import Iterator, Sequence

from roost.git import borrowing, folders, loans, members, restoring, snapshots, submodules
from roost.git.failures import printable
from roost.git.layout import Checkout, open_checkout, repository_of
from roost.git.program import Git
from roost.git.repository import commit_of
from roost.model.changes import Snapshot


def go_on_from(path: str, snapshot: Snapshot) -> None:
    """The checkout is at the snapshot's head already, unless that was detached. Safe to repeat."""
    checkout = open_checkout(path)
    git = checkout.git
    branch_tip = commit_of(git, "HEAD")
    if snapshot.head and not snapshot.branch:
        git.run("update-ref", "--no-deref", "HEAD", snapshot.head)
        git.run("read-tree", "--reset", "-u", "HEAD")
    put_files_back(path, snapshot)
    if branch_tip:
        submodules.follow(git, repository_of(checkout.git_dir), branch_tip, snapshot.tree)
    if snapshot.merging:
        # With HEAD's index, the commit that ends the merge would drop all that the merge brings.
        git.run("read-tree", "--reset", snapshot.tree)
        folders.write_whole(os.path.join(checkout.git_dir, "MERGE_HEAD"), f"{snapshot.merging}\n".encode())


def put_files_back(path: str, snapshot: Snapshot) -> None:
    checkout = open_checkout(path)
    members.judge_by(checkout, snapshot.tree)
    limits = snapshots.notes_of(checkout.git, snapshot.commit).limits
    restoring.restore(path, snapshot.commit, restoring.save(path, snapshot.commit, limits.size, limits.files))


def left_behind(path: str, starts: Sequence[str]) -> list[str]:
    """In words, the commits that a checkout would lack if it went on from this one's snapshot.

    `starts` are those that the worktree was begun on.
    """
    return [*borrowing.work_set_aside(path, starts), *_in_submodules(open_checkout(path))]


def _in_submodules(checkout: Checkout) -> Iterator[str]:
    """A snapshot holds only the id of a submodule's commit."""
    top, repository = checkout.git.folder, repository_of(checkout.git_dir)
    copies = [Git.of(os.path.join(repository, each)) for each in loans.submodule_repositories(repository)]
    apart = members.members_in(checkout)
    for folder in submodules.checked_out(top):
        if members.is_in_one(f"{(name := os.path.relpath(folder, top))}/", apart):
            continue
        git = Git(folder)
        tips = git.lines("rev-parse", "HEAD", "--branches", "--glob=refs/stas[h]")
        unpushed = (tip for tip in tips if git.lines("rev-list", "-1", tip, "--not", "--remotes"))
        if any(not any(commit_of(copy, tip) for copy in copies) for tip in unpushed):
            yield f"commits in the submodule {printable(name)}"
