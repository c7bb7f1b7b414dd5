"""How a worktree relates to the user's checkout. Harnesses find their settings by these paths."""

import posixpath
from pathlib import PurePosixPath

from roost.agents.harness import Launch, Surroundings


def usual_folder(around: Surroundings, launch: Launch) -> str:
    """Where the agent would have started without roost."""
    below_the_top = posixpath.relpath(around.folder, launch.worktree)
    return posixpath.normpath(posixpath.join(launch.user_checkout or launch.worktree, below_the_top))


def folders_left_behind(launch: Launch) -> list[str]:
    """Those above the user's checkout that are not above the worktree too, outermost first."""
    shared = PurePosixPath(launch.worktree).parents
    above = PurePosixPath(launch.user_checkout or launch.worktree).parents
    return [str(folder) for folder in reversed(above) if folder not in shared]


async def main_checkout(around: Surroundings, top: str) -> str:
    """The checkout that `top` is a linked worktree of, or else `top` itself."""
    # In a linked worktree `.git` is a file that says `gitdir: MAIN/.git/worktrees/NAME`.
    link = (await around.read(f"{top}/.git") or "").removeprefix("gitdir: ").rstrip("\n")
    worktrees = PurePosixPath(posixpath.normpath(posixpath.join(top, link))).parent
    return str(worktrees.parent.parent) if worktrees.parts[-2:] == (".git", "worktrees") else top
