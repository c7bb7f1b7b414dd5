from __future__ import annotations

import re
import sys
from typing import TYPE_CHECKING

import click

from roost.cli.arguments import connect, json_option, worktree_argument, worktree_named
from roost.cli.output import Style, note, print_json, say, styled
from roost.cli.progress import progress
from roost.cli.tables import Cell, print_table
from roost.model.text import counted, listed

if TYPE_CHECKING:
    from roost.wire.worktrees import FileChange

_ACTS_ON_A_TERMINAL = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@worktree_argument
@click.option("--stat", is_flag=True, help="Only the files, with their line counts.")
@click.option("--since", metavar="CHECKPOINT", help="Compare with a checkpoint, and not with the base.")
@json_option
def diff(reference: str | None, stat: bool, since: str | None, as_json: bool) -> None:
    """Print a worktree's change, committed or not, as a patch.

    \b
    Examples:
      roost diff login --stat
      roost diff login --since c3
      roost diff login | git apply
    """
    client = connect()
    key = worktree_named(client, reference)["id"]
    with progress("Reading the files"):
        change = client.change(key, since=since)
        patch = b"" if stat else client.patch(key, since=since)
    if as_json:
        print_json(change if stat else {**change, "patch": patch.decode(errors="replace")})
        return
    if stat:
        _print_counts(change["files"])
    elif sys.stdout.isatty():
        _show(patch)
    else:
        sys.stdout.buffer.write(patch)
    sys.stdout.flush()
    if change["left_out"]:
        left_out = listed(f"{left['path']} ({left['reason']})" for left in change["left_out"])
        note(f"Left out: {left_out}.")
    elif not change["files"] and sys.stdout.isatty():
        note("Nothing has changed.")


def _print_counts(files: list[FileChange]) -> None:
    if not files:
        return
    rows: list[list[Cell]] = [
        [
            file["status"],
            "binary" if file["added"] is None else (f"+{file['added']}", "green"),
            "" if file["removed"] is None else (f"-{file['removed']}", "red"),
            f"{file['old_path']} -> {file['path']}" if file["old_path"] else file["path"],
        ]
        for file in files
    ]
    print_table(None, rows, cut=False)
    added, removed = sum(file["added"] or 0 for file in files), sum(file["removed"] or 0 for file in files)
    say(f"{counted(len(files), 'file')}, +{added} -{removed}")


def _show(patch: bytes) -> None:
    """An agent wrote these files, so what would act on a terminal is spelled out."""
    in_header = False
    for line in patch.decode(errors="replace").split("\n")[:-1]:
        in_header = line.startswith("diff --git ") or (in_header and not line.startswith("@@"))
        text = _ACTS_ON_A_TERMINAL.sub(lambda found: ascii(found[0])[1:-1], line)
        print(styled(text, "bold" if in_header else _STYLES.get(line[:1], "plain")))
