"""Projects with checks, and worktrees with work to land."""

from pathlib import Path

from tests.support.repos import git


def with_checks(roost, text):
    """Commit a `roost.toml` with this text, and trust it."""
    (roost.repo / "roost.toml").write_text(text)
    git(roost.repo, "add", "roost.toml")
    git(roost.repo, "commit", "-m", "Add the checks")
    roost.ok("adopt")
    roost.ok("trust", "--yes")


def worked(roost, name, command, *flags):
    """A worktree in which a shell command has run. Returns its path."""
    return Path(roost.json("run", "--name", name, *flags, "--", "sh", "-c", command)["path"])


def checks_once(roost, worktree, state):
    """Wait until a worktree's checks read so."""
    client = roost.client
    events = client.follow_events(after=client.events()[-1]["number"])
    while client.worktree(worktree)["checks"] != state:
        next(events)
