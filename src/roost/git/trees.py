"""The entries of trees and indexes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from roost.git.program import Git, nul_separated

ABSENT = "000000"
GITLINK = "160000"  # the mode of a submodule


class IndexEntry(NamedTuple):
    path: str
    mode: str
    object_id: str
    stage: int  # 0, or which side of a conflict it is
    tag: str  # as `git ls-files -v` gives it

    @property
    def skips_worktree(self) -> bool:
        return self.tag in "Ss"

    @property
    def assumed_unchanged(self) -> bool:
        return self.tag.islower()


class Difference(NamedTuple):
    path: str
    old_mode: str
    new_mode: str


def index_entries(git: Git, *, unusual_only: bool = False) -> list[IndexEntry]:
    """The unusual ones are submodules, the sides of conflicts, and files with a flag."""
    entries = []
    for record in git.fields("ls-files", "-z", "--stage", "-v"):
        if unusual_only and record.startswith(("H 100", "H 120")):
            continue
        details, _, path = record.partition("\t")
        tag, mode, object_id, stage = details.split(" ")
        entries.append(IndexEntry(path, mode, object_id, int(stage), tag))
    return entries


def put_entries(git: Git, entries: Iterable[IndexEntry]) -> None:
    """Enter them in the index as merged and unflagged, in place of whatever their paths had."""
    if records := nul_separated(f"{entry.mode} {entry.object_id}\t{entry.path}" for entry in entries):
        git.run("update-index", "-z", "--index-info", stdin=records)


def update_index(git: Git, paths: Iterable[str], *options: str) -> None:
    """Apply `options` to each path."""
    if names := nul_separated(sorted(paths)):
        git.run("update-index", *options, "-z", "--stdin", stdin=names)


def differences(git: Git, old: str, new: str) -> list[Difference]:
    fields = git.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new, "--")
    return [
        Difference(path, *details.lstrip(":").split(" ")[:2])
        for details, path in zip(fields[::2], fields[1::2], strict=True)
    ]


def changed_entries(git: Git, old: str, new: str) -> list[IndexEntry]:
    """What `put_entries` needs to turn `old` into `new`. The removals come first, to make room."""
    fields = git.fields("diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", old, new, "--")
    entries = []
    for details, path in zip(fields[::2], fields[1::2], strict=True):
        _, mode, _, object_id, _ = details.split(" ")
        entries.append(IndexEntry(path, mode, object_id, 0, "H"))
    return sorted(entries, key=lambda entry: entry.mode != ABSENT)


def empty_tree(git: Git) -> str:
    return git.line("hash-object", "-t", "tree", "--stdin")


def folders_above(path: str) -> Iterator[str]:
    """For "a/b/c", these are "a" and "a/b"."""
    end = path.find("/")
    while end != -1:
        yield path[:end]
        end = path.find("/", end + 1)
