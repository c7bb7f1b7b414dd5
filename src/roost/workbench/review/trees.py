"""What differs between two trees. Their ids name their content, so an answer can be kept."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from roost.git import contents, diffs
from roost.git.entries import Entry
from roost.git.failures import printable
from roost.model.comments import Side
from roost.model.errors import NotFound, Refusal
from roost.model.records import Checkout, User, Worktree
from roost.workbench.access import authorize_in
from roost.workbench.bench import Workbench
from roost.workbench.worktrees.workspace import workspace_of


@dataclass(frozen=True)
class Trees:
    git_dir: str
    old: str  # the id of a tree or a commit
    new: str

    async def entries(self) -> Mapping[str, Entry]:
        """By the path that people are shown."""
        return await asyncio.to_thread(_counted, self)

    def renames(self) -> Mapping[str, str | None]:
        """For each path that changed, the one that it had if it was renamed. This blocks."""
        return _renames(self)

    async def entry(self, path: str) -> Entry:
        """A file that was renamed is found by either name."""
        entries = await self.entries()
        renamed = (each for each in entries.values() if printable(each.old_path) == path)
        if entry := entries.get(path) or next(renamed, None):
            return entry
        raise NotFound(f"The change has no file {path}.", hint="`roost diff --stat` lists its files.")

    async def patch(self, path: str | None = None) -> bytes:
        if path is None:
            return await asyncio.to_thread(diffs.patch, self.git_dir, self.old, self.new)
        entry = await self.entry(path)
        return await asyncio.to_thread(diffs.patch, self.git_dir, self.old, self.new, entry)

    async def content(self, path: str, side: Side) -> bytes:
        """Of a symbolic link, that is where it leads."""
        file = await asyncio.to_thread(
            contents.file_in, self.git_dir, self.old if side == "old" else self.new, path
        )
        if not file:
            raise NotFound(
                f"The {side} side has no file {path}.", hint="Ask for it by its path on that side."
            )
        if not file.blob:
            raise Refusal(f"{path} is a submodule, which has no bytes.", hint="Its patch names its commits.")
        return await asyncio.to_thread(contents.content_of, self.git_dir, file.blob)


async def trees_named(bench: Workbench, actor: User, worktree: Worktree, old: str, new: str) -> Trees:
    """By the ids that a list of files gave, so what is loaded later fits it, whatever the agent does."""
    authorize_in(bench, actor, "see", worktree.project_id)
    checkout = workspace_of(bench, worktree).only_checkout()
    for tree in (old, new):
        await require_tree(checkout, tree)
    return Trees(checkout.git_dir, old, new)


async def require_tree(checkout: Checkout, tree: str) -> None:
    if not await asyncio.to_thread(contents.has_tree, checkout.git_dir, tree):
        raise NotFound(f"The repository has no tree {tree}.", hint="Give the `old` or `new` of the change.")


@lru_cache(8)
def _counted(trees: Trees) -> Mapping[str, Entry]:
    found = diffs.entries(trees.git_dir, trees.old, trees.new, counted=True)
    return {printable(entry.path): entry for entry in found}


@lru_cache(512)
def _renames(trees: Trees) -> Mapping[str, str | None]:
    found = diffs.entries(trees.git_dir, trees.old, trees.new) if trees.old != trees.new else []
    return {
        printable(entry.path): printable(entry.old_path) if entry.status == "renamed" else None
        for entry in found
    }
