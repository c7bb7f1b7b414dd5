"""A new checkout goes on from another's snapshot."""

from roost.git import resuming, snapshots
from tests.support.repos import commit, git, make_repo, write

LIMITS = (2**20, 100)


def test_a_merge_that_was_under_way_ends_with_all_that_it_brings(tmp_path):
    old = make_repo(tmp_path / "old", {"both.txt": "base\n"})
    git(old, "switch", "-c", "theirs")
    commit(old, {"brought.txt": "theirs\n"})
    git(old, "switch", "main")
    commit(old, {"both.txt": "ours\n"})
    git(old, "merge", "--no-commit", "theirs")
    write(old, {"both.txt": "by hand\n"})
    snapshot = snapshots.take(str(old), *LIMITS)
    git(tmp_path, "clone", str(old), str(new := tmp_path / "new"))

    for _ in range(2):
        resuming.go_on_from(str(new), snapshot)
    assert snapshots.take(str(new), *LIMITS).merging == git(old, "rev-parse", "theirs")
    assert git(new, "write-tree") == snapshot.tree
    assert git(new, "diff") == ""
