"""Choosing what to leave out when there are too many new files, so that the few written by hand stay."""

from collections import defaultdict
from collections.abc import Collection, Iterator


def largest_crowds(paths: Collection[str], limit: int) -> dict[str, list[str]]:
    """The groups without which `limit` paths remain. "a/" is all below a; "a/*" the files directly in it."""
    excess = len(paths) - limit
    if excess <= 0:
        return {}
    chosen = {}
    for label, members in sorted(_crowds("", sorted(paths)), key=lambda crowd: -len(crowd[1])):
        chosen[label] = members
        excess -= len(members)
        if excess <= 0:
            break
    return chosen


def _crowds(folder: str, paths: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A folder is one crowd, unless most of it is in one subfolder, as with "web/node_modules/"."""
    subfolders: dict[str, list[str]] = defaultdict(list)
    files: list[str] = []
    for path in paths:
        end = path.find("/", len(folder)) + 1
        (subfolders[path[:end]] if end else files).append(path)
    if folder and 2 * max(map(len, subfolders.values()), default=0) <= len(paths):
        yield folder, paths
        return
    if files:
        yield f"{folder}*", files
    for subfolder, members in subfolders.items():
        yield from _crowds(subfolder, members)
