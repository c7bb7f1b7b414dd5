"""What to say of a folder that was moved or deleted by hand."""

from roost.model.errors import NotFound


def project_gone(name: str, path: str) -> NotFound:
    return NotFound(
        f"The folder of the project {name} is gone: {path}.",
        hint=f"{_if_it_has_moved(name)} If it is gone for good, run `roost projects forget {name}`.",
    )


def repository_gone(project: str, worktree: str, git_dir: str) -> NotFound:
    return NotFound(
        f"The repository of the worktree {worktree} is gone: {git_dir}.",
        hint=f"{_if_it_has_moved(project)} If it is gone for good, run "
        f"`roost worktrees rm {worktree} --force`.",
    )


def _if_it_has_moved(project: str) -> str:
    return f"If it has moved, run `roost adopt NEW_PATH --name {project}`."


def worktree_gone(name: str, path: str, *, borrowed: bool) -> NotFound:
    way_back = (
        "Put it back, or run"
        if borrowed
        else f"`roost worktrees recover {name}` brings it back from its latest checkpoint. Or run"
    )
    return NotFound(
        f"The folder of the worktree {name} is gone: {path}.", hint=f"{way_back} `roost worktrees rm {name}`."
    )
