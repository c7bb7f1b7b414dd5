"""Bringing the files that `setup.copy` names from the user's checkout."""

import asyncio
import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse

from roost.git.carried import MOST_BYTES
from roost.git.copy_lists import list_to_copy
from roost.model.access import is_machine_user
from roost.model.checkouts import CarriedFile
from roost.model.text import as_unicode, listed
from roost.steward.copying import read_file
from roost.workbench.bench import Workbench
from roost.workbench.worktrees.workspace import Workspace

_LARGEST_SENT_MB = 256  # a file that is sent is in memory meanwhile


async def copy_in(
    bench: Workbench, workspace: Workspace, globs: Sequence[str], path: str, notices: list[str]
) -> tuple[int, tuple[str, ...]]:
    """`path` is the worktree's, or that of its checks. Returns how many files came, and the idle entries."""
    checkout, worktree = workspace.only_checkout(), workspace.worktree
    source = checkout.path if worktree.borrowed else checkout.user_checkout
    if not globs or not source or not await asyncio.to_thread(os.path.isdir, source):
        return 0, tuple(globs)
    if not is_machine_user(worktree.owner_id):
        notices.append("Nothing of setup.copy was copied: those files are the server's own user's.")
        return 0, ()
    wanted = await asyncio.to_thread(list_to_copy, source, globs)
    files = {each: wanted.files[each] for each in await workspace.steward.make_room(path, list(wanted.files))}
    # The way to a member's folder is its parent's, where an agent may have put a link.
    top = bench.read.worktrees.get(id=worktree.top_id).path if path == worktree.path else path
    if outside := workspace.place.path_outside(top):
        # Only the host's steward sees both sides. It runs no git in a folder that a sandbox could write to.
        folder = path.removeprefix(top).lstrip("/")
        copied, left_out = await bench.host.steward.copy_files(outside, folder, source, files)
        await workspace.steward.note_arrival(path, copied)
    else:
        copied, left_out = [], {}
        batches = _batches(source, files, left_out)
        while batch := await asyncio.to_thread(next, batches, None):
            await workspace.steward.carry(path, batch)
            copied += (file.path for file in batch)
    if left_out := wanted.left_out | left_out:
        reasons = (f"{as_unicode(name)} {why}" for name, why in sorted(left_out.items()))
        notices.append(f"Not copied: {listed(reasons, 5)}.")
    return len(copied), await asyncio.to_thread(lambda: tuple(filterfalse(wanted.has_any_of, globs)))


def _batches(
    source: str, files: Mapping[str, str | None], left_out: dict[str, str]
) -> Iterator[list[CarriedFile]]:
    batch, size = list[CarriedFile](), 0
    for path, link in files.items():
        if link is not None:
            batch.append(CarriedFile(path, link=link))
        elif found := read_file(source, path, _LARGEST_SENT_MB << 20):
            batch.append(CarriedFile(path, *found))
            size += len(found[0])
        else:
            left_out[path] = f"is unreadable or over {_LARGEST_SENT_MB} MB"
        if size > MOST_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
