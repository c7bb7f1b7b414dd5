"""How a worktree relates to the user's checkout. Harnesses key trust and settings by these paths."""

import asyncio
import posixpath
from dataclasses import dataclass
from pathlib import PurePosixPath

from roost.agents.harness import Launch, Surroundings


@dataclass(frozen=True)
class Site:
    """A folder in a checkout."""

    folder: str
    top: str  # of the checkout
    repository: str  # the main checkout, which is `top` unless that is a linked worktree

    @property
    def folders(self) -> list[str]:
        """From the top down to the folder."""
        return [folder for folder in lineage(self.folder) if PurePosixPath(folder).is_relative_to(self.top)]


async def sites(around: Surroundings, launch: Launch) -> tuple[Site, Site]:
    """Where the agent starts, and where it would have started without roost."""
    top = launch.user_checkout or launch.worktree
    folder = posixpath.normpath(posixpath.join(top, posixpath.relpath(around.folder, launch.worktree)))
    return await asyncio.gather(_site(around, around.folder, launch.worktree), _site(around, folder, top))


async def site_of(around: Surroundings) -> Site:
    """The checkout around a folder, for questions that are asked before there is a launch."""
    for top in reversed(lineage(around.folder)):
        if any(await asyncio.gather(around.read(f"{top}/.git/HEAD"), around.read(f"{top}/.git"))):
            return await _site(around, around.folder, top)
    return Site(around.folder, around.folder, around.folder)


def lineage(folder: str) -> list[str]:
    """A folder's ancestors, outermost first, and then the folder itself."""
    path = PurePosixPath(folder)
    return [*map(str, reversed(path.parents)), str(path)]


async def _site(around: Surroundings, folder: str, top: str) -> Site:
    # In a linked worktree `.git` is a file that says `gitdir: MAIN/.git/worktrees/NAME`.
    link = (await around.read(f"{top}/.git") or "").removeprefix("gitdir: ").rstrip("\n")
    worktrees = PurePosixPath(posixpath.normpath(posixpath.join(top, link))).parent
    if not link or worktrees.name != "worktrees":
        return Site(folder, top, top)
    git_dir = worktrees.parent
    return Site(folder, top, str(git_dir.parent if git_dir.name == ".git" else git_dir))
