"""Making and deleting the branches of roost's worktrees."""

import re
from collections.abc import Sequence

from roost.git.program import Git
from roost.git.repository import checkouts, commit_of


def tip(repository: str, branch: str) -> str | None:
    return commit_of(Git.of(repository), f"refs/heads/{branch}")


def checked_out_at(repository: str, branch: str) -> str | None:
    return next((path for path, name in checkouts(repository).items() if name == branch), None)


def make(repository: str, branch: str, commit: str, reason: str) -> None:
    """Fails if it exists. Unlike `git branch`, this sets no upstream, whatever the user's settings."""
    Git.of(repository).run("update-ref", "--create-reflog", "-m", reason, f"refs/heads/{branch}", commit, "")


def reason_made(repository: str, branch: str) -> str | None:
    """What `make` was given, if the branch came from there."""
    if tip(repository, branch) is None:
        return None
    reasons = Git.of(repository).lines("log", "--walk-reflogs", "--format=%gs", f"refs/heads/{branch}", "--")
    return reasons[-1] if reasons else None


def delete(repository: str, branch: str, commit: str) -> None:
    """Only if it is still at `commit`, and no checkout is on it."""
    if tip(repository, branch) != commit or checked_out_at(repository, branch):
        return
    git = Git.of(repository)
    if settings(repository, branch):
        git.run("config", "--local", "--remove-section", f"branch.{branch}")
    git.run("update-ref", "--no-deref", "-d", f"refs/heads/{branch}", commit)


def settings(repository: str, branch: str) -> list[tuple[str, str]]:
    """Such as its upstream."""
    entries = (
        entry.partition("\n") for entry in Git.of(repository).fields("config", "--local", "--list", "-z")
    )
    ours = re.compile(rf"branch\.{re.escape(branch)}\.[^.]+")
    return [(key, value) for key, _, value in entries if ours.fullmatch(key)]


def put_settings(repository: str, branch: str, wanted: Sequence[Sequence[str]]) -> None:
    present = settings(repository, branch)
    for key, value in wanted:
        if (key, value) not in present:
            Git.of(repository).run("config", "--local", "--add", "--", key, value)
