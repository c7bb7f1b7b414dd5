"""A worktree's change as commits that a user's own clone can take."""

from collections.abc import Sequence

from roost.git.program import Git, line_separated
from roost.model.changes import Snapshot


def known_commits(git_dir: str, commits: Sequence[str]) -> list[str]:
    found = Git.of(git_dir).lines("cat-file", "--batch-check", stdin=line_separated(commits))
    return [line.split()[0] for line in found if line.split()[1] == "commit"]


def tip_with_files(git_dir: str, snapshot: Snapshot, message: str) -> str:
    """Its head, under one more commit if the files differ. The same snapshot gives the same commit."""
    git, head = Git.of(git_dir), snapshot.head
    if head and git.line("rev-parse", f"{head}^{{tree}}") == snapshot.tree:
        return head
    taken = git.lines("rev-list", "--no-walk", "--format=%cI", snapshot.commit, "--")[-1]
    git = git.with_variables(GIT_AUTHOR_DATE=taken, GIT_COMMITTER_DATE=taken)
    parents = ("-p", head) if head else ()
    return git.line("commit-tree", "--no-gpg-sign", *parents, snapshot.tree, stdin=f"{message}\n".encode())
