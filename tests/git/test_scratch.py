"""The checkout in which checks run."""

import os
import shutil

from roost.git import scratch
from tests.support.repos import files_on_disk, git, git_dir, make_repo


def test_a_repository_that_a_check_linked_to_is_left_alone(tmp_path):
    repo, path = make_repo(tmp_path / "app"), tmp_path / "scratch"
    head = git(repo, "rev-parse", "HEAD")
    scratch.prepare(str(path), git_dir(repo), head, os.environ, str(repo))
    shutil.rmtree(path / ".git")
    (path / ".git").symlink_to(git_dir(repo))

    scratch.prepare(str(path), git_dir(repo), head, os.environ, str(repo))
    assert git(repo, "rev-parse", "main") == git(path, "rev-parse", "HEAD") == head
    assert files_on_disk(path) == files_on_disk(repo)
