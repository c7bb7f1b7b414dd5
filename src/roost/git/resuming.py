"""Bringing a new checkout to where another one was when its last snapshot was taken."""

import os

from roost.git import folders, members, restoring, snapshots
from roost.git.layout import open_checkout
from roost.model.changes import Snapshot


def go_on_from(path: str, snapshot: Snapshot) -> None:
    """The checkout is at the snapshot's head already, unless that was detached. Safe to repeat."""
    checkout = open_checkout(path)
    git = checkout.git
    if snapshot.head and not snapshot.branch:
        git.run("update-ref", "--no-deref", "HEAD", snapshot.head)
        git.run("read-tree", "--reset", "-u", "HEAD")
    members.judge_by(checkout, snapshot.tree)
    limits = snapshots.notes_of(git, snapshot.commit).limits
    restoring.restore(path, snapshot.commit, restoring.save(path, snapshot.commit, limits.size, limits.files))
    if snapshot.merging:
        # With HEAD's index, the commit that ends the merge would drop all that the merge brings.
        git.run("read-tree", "--reset", snapshot.tree)
        folders.write_whole(os.path.join(checkout.git_dir, "MERGE_HEAD"), f"{snapshot.merging}\n".encode())
