from __future__ import annotations

import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from roost.cli.absences import tell_of_absences
from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import note, print_json
from roost.cli.patches import print_counts, print_patch
from roost.cli.progress import progress
from roost.cli.repos import file_in
from roost.model.errors import DiskFull, NotFound
from roost.model.patch_paths import moved_into
from roost.model.text import listed

if TYPE_CHECKING:
    from roost.wire.review import Change, ChangedFile


@click.command()
@worktree_argument
@click.option("--stat", is_flag=True, help="Only the files, with their line counts.")
@click.option("--since", metavar="CHECKPOINT", help="Compare with a checkpoint, and not with the base.")
@click.option("--until", metavar="CHECKPOINT", help="End at a checkpoint, and not at the files as they are.")
@click.option(
    "--own", is_flag=True, help="With --since, leave out what merging or rebasing the base brought."
)
@click.option("--turn", metavar="N|last", help="What one turn changed. `roost turns` lists them.")
@click.option("--unseen", is_flag=True, help="What has changed since you last printed the patch.")
@click.option("--file", metavar="F", help="Only this file.")
@json_option
def diff(reference: str | None, stat: bool, file: str | None, as_json: bool, **span: Any) -> None:
    """Print a worktree's change, committed or not, as a patch.

    It has those of the repositories inside it too, under their folders.

    \b
    Examples:
      roost diff login --stat
      roost diff login --unseen
      roost diff login --turn last --file src/auth.py
      roost diff login --since c3 --until c7
      roost diff login | git apply
    """
    client = connect()
    worktree = worktree_named(client, reference)
    worktree, path = file_in(client, worktree, file) if file else (worktree, None)
    is_whole = not (path or span["since"] or span["until"] or span["turn"])
    # Each repository numbers its own checkpoints and turns.
    is_of_all = is_whole or (span["turn"] == "last" and not path)
    repos = [each for each in worktree["repos"] if is_of_all and (each["folder"] or not worktree["plain"])]
    folders = {each["id"]: each["folder"] for each in repos}
    with progress("Reading the files"):
        changes, patch = {key: client.change(key, **span) for key in folders or [worktree["id"]]}, b""
        for key, each in changes.items():
            if path:
                each["files"] = [_file_named(each, path)]
            prefix = f"{folders[key]}/" if folders.get(key) else ""
            patch += b"" if stat else moved_into(prefix, client.patch_of(key, each, path))
            _move_into(prefix, each)
    change, *others = changes.values()
    for each in others:
        change["files"] += each["files"]
        change["left_out"] += each["left_out"]
    if as_json:
        print_json(change if stat else {**change, "patch": patch.decode(errors="replace")})
        return
    if stat:
        print_counts(change["files"])
    else:
        print_patch(patch)
    sys.stdout.flush()
    _explain(change, span)
    tell_of_absences([worktree])
    if worktree["repos"] and not (is_of_all or path):
        members = listed(each["worktree"] for each in worktree["repos"][1:])
        note(f"That is without {members}, whose checkpoints are their own.")
    for key, each in changes.items() if is_whole and not stat else ():
        with suppress(DiskFull):  # reading a change must not need room
            client.note_look(key, each["checkpoint"])


def _move_into(prefix: str, change: Change) -> None:
    for file in change["files"]:
        file["path"], file["old_path"] = prefix + file["path"], file["old_path"] and prefix + file["old_path"]
    for left in change["left_out"]:
        left["path"] = prefix + left["path"]


def _file_named(change: Change, path: str) -> ChangedFile:
    files = change["files"]
    if found := [each for each in files if each["path"] == path] or [
        f for f in files if f["old_path"] == path
    ]:
        return found[0]
    raise NotFound(f"The change has no file {path}.", hint="`roost diff --stat` lists its files.")


def _explain(change: Change, span: dict[str, Any]) -> None:
    if change["left_out"]:
        left_out = listed(f"{left['path']} ({left['reason']})" for left in change["left_out"])
        note(f"Left out: {left_out}.")
    elif not change["files"] and sys.stdout.isatty():
        note("Nothing has changed.")
    if span["unseen"]:
        note(f"You last looked at {change['since']}." if change["since"] else "You had not looked before.")
    if change["base_moved"] and span["since"] and not span["own"]:
        note("This includes what merging or rebasing the base brought; --own leaves that out.")
    elif change["base_moved"]:
        note("What merging or rebasing the base brought is left out.")
