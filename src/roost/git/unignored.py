"""The folders in which a change can matter to a checkpoint."""

import os
from collections.abc import Iterator

from roost.git.program import Git, nul_separated
from roost.git.trees import folders_above


def unignored_folders(git: Git) -> Iterator[str]:
    """Each is yielded before it is listed, so a caller that watches them misses no new subfolder."""
    parents = {path.rpartition("/")[0] for path in git.fields("ls-files", "-z")}
    tracked = {folder for parent in parents for folder in folders_above(f"./{parent}/")}
    level = ["."]  # the "./" keeps a name that starts with ":" from being read as a pathspec's magic
    while level:
        yield from (os.path.normpath(os.path.join(git.folder, folder)) for folder in level)
        below = [child for folder in level for child in _subfolders(git.folder, folder, folder in tracked)]
        ignored = ignored_among(git, [folder for folder in below if folder not in tracked])
        level = [folder for folder in below if folder not in ignored]


def _subfolders(top: str, folder: str, tracked: bool) -> list[str]:
    try:
        with os.scandir(os.path.join(top, folder)) as listing:
            entries = {entry.name: entry.is_dir(follow_symlinks=False) for entry in listing}
    except OSError:
        return []
    if ".git" in entries and folder != "." and not tracked:
        return []  # another repository
    return [f"{folder}/{name}" for name, is_folder in entries.items() if is_folder and name != ".git"]


def ignored_among(git: Git, paths: list[str], *, unless_tracked: bool = False) -> set[str]:
    """Each path starts with "./"."""
    if not paths:
        return set()
    git = git.with_variables(GIT_LITERAL_PATHSPECS="0")  # check-ignore takes no magic, not even this
    options = () if unless_tracked else ("--no-index",)
    found = git.ask("check-ignore", *options, "-z", "--stdin", stdin=nul_separated(paths))
    return set((found or "").split("\0")[:-1])
