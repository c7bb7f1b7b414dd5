import os

from roost.git import mending
from tests.support.repos import commit, files_on_disk, git, write

OLD = dict.fromkeys(("emptied", "cut", "gone", "edited before", "edited since"), "old\n")
NEW = dict.fromkeys((*OLD, "deep/added", "theirs", "added since"), "new content\n")


def at_the_old(repo):
    old, new = commit(repo, OLD), commit(repo, NEW)
    git(repo, "reset", "--quiet", "--hard", old)
    return old, new


def test_only_what_git_left_is_put_back(repo):
    old, new = at_the_old(repo)
    write(repo, {"edited before": "new", "theirs": ""})
    before, move = files_on_disk(repo), mending.foresee(str(repo / ".git"), "main", old, new, os.environ)
    write(repo, {"emptied": "", "cut": "new con", "deep/added": "new content\n"})
    (repo / "gone").unlink()
    write(repo, since := {"edited since": b"mine\n", "added since": b"mine\n"})
    mending.take_back(move, os.environ)
    assert (files_on_disk(repo), (repo / "deep").exists()) == (before | since, False)


def test_the_index_goes_back_too_unless_the_branch_has_followed(repo):
    old, new = at_the_old(repo)
    move = mending.foresee(str(repo / ".git"), "main", old, new, os.environ)
    git(repo, "read-tree", "-m", "-u", old, new)
    mending.take_back(move, os.environ)
    assert git(repo, "status", "--short") == ""
    git(repo, "merge", "--quiet", "--ff-only", new)
    mending.take_back(move, os.environ)
    assert (git(repo, "status", "--short"), (repo / "cut").read_text()) == ("", "new content\n")
