"""A call of each of Codex's tools, named as its hooks name them, whichever record tells of it."""

import re
import shlex

from roost.agents.documents import Document, list_at, text_at
from roost.agents.notebook import unified_diff
from roost.model.transcript import ToolCall

SHELL, PATCH = "Bash", "apply_patch"

_PATCHED_FILE = re.compile(r"^\*\*\* (?:Add|Update|Delete) File: (.+)$", re.MULTILINE)


def command_call(key: str, at: float, command: str) -> ToolCall:
    return ToolCall(key, at, SHELL, "run", command, {"command": command})


def patch_call(key: str, at: float, patch: str) -> ToolCall:
    """Before Codex has compared it with the files, which gives it a diff."""
    return ToolCall(key, at, PATCH, "edit", patched_files(patch), {"patch": patch})


def edit_call(key: str, at: float, changes: list[Document]) -> ToolCall:
    paths = [text_at(change, "path") for change in changes]
    return ToolCall(
        key, at, PATCH, "edit", ", ".join(paths), {"paths": paths}, diff="".join(map(_diff, changes))
    )


def mcp_call(key: str, at: float, server: str, tool: str, arguments: Document) -> ToolCall:
    return ToolCall(key, at, f"mcp__{server}__{tool}", input=arguments)


def patched_files(patch: str) -> str:
    return ", ".join(_PATCHED_FILE.findall(patch))


def without_its_shell(command: str) -> str:
    """What the model wrote, from `/bin/bash -lc '...'`."""
    try:
        words = shlex.split(command)
    except ValueError:
        return command
    return words[2] if len(words) == 3 and words[1] in ("-lc", "-c") and words[0].endswith("sh") else command


def texts_in(holder: object, *path: str) -> str:
    """The text of a list of content blocks."""
    return "\n".join(filter(None, (text_at(block, "text") for block in list_at(holder, *path))))


def _diff(change: Document) -> str:
    """For a file that is added or deleted, Codex's `diff` is its content."""
    path, diff = text_at(change, "path"), text_at(change, "diff")
    match text_at(change, "kind", "type"):
        case "add":
            return unified_diff(path, None, diff)
        case "delete":
            return unified_diff(path, diff, "")
    moved_to = text_at(change, "kind", "move_path")
    hunks = diff.removesuffix(f"\n\nMoved to: {moved_to}")
    return f"--- {path}\n+++ {moved_to or path}\n{hunks}"
