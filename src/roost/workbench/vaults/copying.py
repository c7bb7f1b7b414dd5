"""Copying vaults into a workspace whose files are not on this machine."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import replace

from roost.git.carried import LARGEST_FILE_BYTES, MOST_BYTES, MOST_FILES
from roost.model.checkouts import CarriedFile
from roost.model.scope import Grant
from roost.model.text import as_unicode, listed
from roost.steward.copying import read_file
from roost.workbench.worktrees.workspace import Workspace

_FOLDER = "vaults"  # of the private home
_LIMITS = (
    f"It takes {MOST_FILES} plain files of up to {LARGEST_FILE_BYTES >> 20} MB, "
    f"and {MOST_BYTES >> 20} MB in all."
)


def as_a_copy(workspace: Workspace, grant: Grant) -> Grant:
    return replace(grant, path=f"{_home(workspace)}/{_FOLDER}/{grant.name}", copy_of=grant.path)


async def send_copies(workspace: Workspace, grants: Sequence[Grant], notices: list[str]) -> None:
    """At each start. What has gone from a vault goes from its copy too."""
    for grant in grants:
        if grant.copy_of:
            files, left_out = await asyncio.to_thread(_read, grant.copy_of, f"{_FOLDER}/{grant.name}")
            await workspace.steward.lay(_home(workspace), f"vault {grant.name}", files)
            if left_out:
                lacking = listed(map(as_unicode, left_out), 5)
                notices.append(f"The copy of the vault {grant.name} lacks {lacking}. {_LIMITS}")


def _home(workspace: Workspace) -> str:
    return workspace.place.environment({})["HOME"]


def _read(vault: str, into: str) -> tuple[list[CarriedFile], list[str]]:
    """No link is followed: whoever can push to the vault could aim one at the server's own files."""
    files, left_out, room = list[CarriedFile](), list[str](), MOST_BYTES
    for folder, folders, names in os.walk(vault):
        folders[:] = sorted(set(folders) - {".git"})
        links = (name for name in folders if os.path.islink(os.path.join(folder, name)))
        for name in sorted({*names, *links} - {".git"}):
            path = os.path.relpath(os.path.join(folder, name), vault)
            if len(files) < MOST_FILES and (found := read_file(vault, path, min(room, LARGEST_FILE_BYTES))):
                files.append(CarriedFile(f"{into}/{path}", *found))
                room -= len(found[0])
            else:
                left_out.append(path)
    return files, left_out
