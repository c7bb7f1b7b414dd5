"""New files that shouldn't be in a history are found, whichever commit brought them."""

from roost.git.hazards import among_new_files
from tests.support.repos import commit, git, git_dir, make_repo, write


def test_a_file_that_grew_later_or_came_with_a_merge_is_found(tmp_path):
    repo = make_repo(tmp_path / "app", {"old.bin": "x" * 2**21, ".env.example": "KEY=\n"})
    git(repo, "switch", "--create", "work")
    commit(repo, {"dump.sql": "", "conf.py": "pass\n", "old.bin": "y" * 2**21})
    git(repo, "mv", "conf.py", "settings.py")
    git(repo, "mv", ".env.example", ".env")
    git(repo, "mv", "old.bin", "moved.bin")
    commit(repo)
    commit(repo, {"dump.sql": "z" * 2**21, "settings.py": "AKIA" + "A" * 16})
    git(repo, "switch", "main")
    base = commit(repo, {"theirs.p12": "known"})
    git(repo, "switch", "work")
    git(repo, "merge", "--no-commit", "main")
    write(repo, {"id_rsa": "secret"})

    assert among_new_files(git_dir(repo), [base], commit(repo), 2**20) == [
        ".env (named like a secret)",
        "dump.sql (2 MB)",
        "id_rsa (named like a secret)",
        "settings.py (holds what looks like a key)",
    ]
