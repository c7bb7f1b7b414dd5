"""The folders of a checkout that are other repositories' worktrees, and so no part of its own files."""

import contextlib
import os
from collections.abc import Collection, Iterable, Sequence

from roost.git import folders
from roost.git.failures import printable
from roost.git.layout import Checkout, git_dir_of, open_checkout, scratch_folder
from roost.git.submodules import declared_paths
from roost.git.trees import GITLINK, folders_above, index_entries
from roost.model.errors import Refusal

_LEDGER = "members.json"


def set_apart(path: str, wanted: Sequence[str]) -> None:
    """From now on, these and no others. A submodule's empty folder makes way, and comes back."""
    checkout = open_checkout(path)
    with scratch_folder(checkout):
        before = members_in(checkout)
        for folder in (folder for folder in wanted if folder not in before):
            _require_free(checkout, folder)
        links = {each.path for each in index_entries(checkout.git, unusual_only=True) if each.mode == GITLINK}
        submodules = links - stray_links(checkout, links)
        for folder in submodules.intersection(before).difference(wanted):
            if not folders.obstacle_above(path, f"{folder}/"):
                os.makedirs(checkout.file(folder), exist_ok=True)
        ledger = {folder: before.get(folder, folder in submodules) for folder in wanted}
        folders.write_json(checkout.own_file(_LEDGER), ledger)
        for folder in wanted:
            with contextlib.suppress(OSError):
                os.rmdir(checkout.file(folder))


def judge_by(checkout: Checkout, tree: str) -> None:
    """For a checkout that is made anew. A link that its commit has and its last snapshot lacks is a stray."""
    if members := members_in(checkout):
        entries = checkout.git.fields("ls-tree", "-z", tree, "--", *members)
        links = {entry.partition("\t")[2] for entry in entries if entry.startswith(GITLINK)}
        folders.write_json(checkout.own_file(_LEDGER), {folder: folder in links for folder in members})


def members_in(checkout: Checkout) -> dict[str, bool]:
    """By folder, whether it was a submodule when it joined."""
    return folders.read_json(checkout.own_file(_LEDGER))


def stray_links(checkout: Checkout, links: Iterable[str]) -> set[str]:
    """`git add --all` takes a member for a new submodule. One that has become a real one is declared."""
    members = members_in(checkout)
    new = {path for path in links if members.get(path) is False}
    return new - declared_paths(checkout.git) if new else new


def is_in_one(path: str, members: Collection[str]) -> bool:
    return bool(members) and any(each in members for each in (path, *folders_above(path)))


def _require_free(checkout: Checkout, folder: str) -> None:
    obstacle = folders.obstacle_above(checkout.path, f"{folder}/")
    if not obstacle and not git_dir_of(checkout.file(folder)):  # else it is the user's own checkout
        tracked = checkout.git.fields("ls-files", "-z", "--", folder)
        obstacle = next((name for name in tracked if name != folder), None)
    if obstacle:
        raise Refusal(
            f"{printable(checkout.file(obstacle))} is in the way.", hint="Give the repository another path."
        )
