"""Patches, and lists of changed files, laid out to be read."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from roost.cli.output import Style, say, styled
from roost.cli.tables import Cell, print_table
from roost.model.text import counted, with_controls_shown

if TYPE_CHECKING:
    from roost.wire.review import ChangedFile

_STYLES: dict[str, Style] = {"+": "green", "-": "red", "@": "cyan"}
_MODES = {"100644": "file", "100755": "executable", "120000": "symbolic link", "160000": "submodule"}


def print_patch(patch: bytes) -> None:
    """Into a pipe, as `git apply` takes it."""
    if sys.stdout.isatty():
        _show(patch)
    else:
        sys.stdout.buffer.write(patch)


def print_counts(files: list[ChangedFile]) -> None:
    if not files:
        return
    rows: list[list[Cell]] = [
        [
            file["status"],
            "binary" if file["added"] is None else (f"+{file['added']}", "green"),
            "" if file["removed"] is None else (f"-{file['removed']}", "red"),
            _label(file),
        ]
        for file in files
    ]
    print_table(None, rows, fit=None)
    added, removed = sum(file["added"] or 0 for file in files), sum(file["removed"] or 0 for file in files)
    say(f"{counted(len(files), 'file')}, +{added} -{removed}")


def _label(file: ChangedFile) -> str:
    name = f"{file['old_path']} -> {file['path']}" if file["old_path"] else file["path"]
    old, new = (_MODES.get(mode or "") for mode in (file["old_mode"], file["new_mode"]))
    remarks = ["image"] if file["kind"] == "image" else []
    if old and new and old != new:
        remarks.append(f"{old} -> {new}")
    elif file["kind"] == "submodule":
        remarks.append("submodule " + " -> ".join(c[:7] for c in (file["old_id"], file["new_id"]) if c))
    elif file["kind"] == "symlink" or (new == "executable" and not old):
        remarks.append(new or old or "")
    remarks += ["viewed"] * file["viewed"]
    return f"{name} ({', '.join(remarks)})" if remarks else name


def _show(patch: bytes) -> None:
    """An agent wrote these files, so what would act on a terminal is spelled out."""
    in_header = False
    for line in patch.decode(errors="replace").split("\n")[:-1]:
        in_header = line.startswith("diff --git ") or (in_header and not line.startswith("@@"))
        text = with_controls_shown(line)
        print(styled(text, "bold" if in_header else _STYLES.get(line[:1], "plain")))
