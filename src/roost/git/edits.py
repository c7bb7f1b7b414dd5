"""A snapshot that looks only at the files that are known to have been edited since the last.

It reads no index and lists no folder, so its time doesn't grow with the checkout.
"""

import os
import posixpath
import stat
from collections.abc import Collection
from typing import NamedTuple

from roost.git.layout import Checkout, open_checkout, scratch_folder
from roost.git.program import Git, nul_separated
from roost.git.snapshots import Notes, commit_files, notes_of
from roost.git.staging import Limits
from roost.git.trees import IndexEntry, folders_above, index_entries, put_entries, update_index
from roost.git.unignored import ignored_among
from roost.model.changes import Snapshot

_MOST_FOLDERS = 20  # each takes a run of git


class _Entry(NamedTuple):
    mode: str
    kind: str
    object_id: str


def take(path: str, last: Snapshot, touched: Collection[str], limits: Limits) -> Snapshot | None:
    """None unless each of `touched` is an edit of a plain file that `last` holds, or counts for nothing."""
    checkout = open_checkout(path)
    folders = {"", *(folder for each in touched for folder in folders_above(each))}
    if len(folders) > _MOST_FOLDERS or (notes := notes_of(checkout.git, last.commit)).limits != limits:
        return None
    entries = _entries_in(checkout.git, last.tree, folders)
    edited = {each for each in touched if each in entries}
    appeared = [f"./{each}" for each in set(touched) - edited if os.path.lexists(checkout.file(each))]
    if (
        not notes.left_out.keys().isdisjoint(touched)
        or not all(_is_an_edit(checkout, each, entries[each], notes) for each in edited)
        or len(ignored_among(checkout.git, appeared, unless_tracked=True)) < len(appeared)
    ):
        return None
    with scratch_folder(checkout) as scratch:
        stored = _store(checkout.git.with_index(os.path.join(scratch, "index")), edited, entries)
        changed = {each: entry for each, entry in stored.items() if entry != entries[each]}
        tree = _tree_with(checkout.git, entries | changed, changed) if changed else last.tree
        return commit_files(checkout, tree, notes)


def _entries_in(git: Git, tree: str, folders: Collection[str]) -> dict[str, _Entry]:
    """By their paths, those directly in each of `folders`."""
    listing = git.fields("ls-tree", "-z", "-t", "--full-tree", tree, "--", *(f"./{f}/" for f in folders))
    records = (record.partition("\t") for record in listing)
    return {path: _Entry(*details.split(" ")) for details, _, path in records}


def _is_an_edit(checkout: Checkout, path: str, entry: _Entry, notes: Notes) -> bool:
    try:
        status = os.lstat(checkout.file(path))
    except OSError:
        return False
    is_plain = entry.mode.startswith("100") and stat.S_ISREG(status.st_mode)
    return is_plain and status.st_size <= notes.limits.size


def _store(git: Git, paths: Collection[str], entries: dict[str, _Entry]) -> dict[str, _Entry]:
    """Under some settings git takes a file's mode and line endings from the entry that it replaces."""
    put_entries(
        git, (IndexEntry(each, entries[each].mode, entries[each].object_id, 0, "H") for each in paths)
    )
    update_index(git, paths)
    stored = index_entries(git) if paths else ()
    return {each.path: _Entry(each.mode, "blob", each.object_id) for each in stored}


def _tree_with(git: Git, entries: dict[str, _Entry], changed: Collection[str]) -> str:
    """Writes the folders above what has changed, the deepest first."""

    def write(folder: str) -> str:
        inside = (each for each in entries if posixpath.dirname(each) == folder)
        records = (f"{' '.join(entries[each])}\t{posixpath.basename(each)}" for each in inside)
        # A partial clone would fetch each blob that it lacks to be sure of it.
        return git.line("mktree", "-z", "--missing", stdin=nul_separated(records))

    for folder in sorted({above for each in changed for above in folders_above(each)}, reverse=True):
        entries[folder] = entries[folder]._replace(object_id=write(folder))
    return write("")
