"""pi's tool calls and their results, in the transcript's terms."""

import re

from roost.agents.documents import Document, list_at, table_at, text_at
from roost.agents.notebook import unified_diff
from roost.model.transcript import Action, ToolCall, ToolState

# What each does, and the argument that says to what. `subagent` is from pi's example extension.
_TOOLS: dict[str, tuple[Action, str]] = {
    "bash": ("run", "command"),
    "powershell": ("run", "command"),
    "read": ("read", "path"),
    "ls": ("read", "path"),
    "edit": ("edit", "path"),
    "write": ("edit", "path"),
    "grep": ("search", "pattern"),
    "find": ("search", "pattern"),
    "subagent": ("delegate", "task"),
}
_CUT_OFF = re.compile(r"(Command aborted|Operation aborted|The call was interrupted\.)\s*\Z")
_MALFORMED = re.compile(r'Validation failed for tool |Tool call ".*" was not executed')


def tool_call(key: str, at: float, block: Document) -> ToolCall:
    name, arguments = text_at(block, "name"), table_at(block, "arguments")
    action, argument = _TOOLS.get(name, ("other", ""))
    subject = text_at(arguments, argument)
    return ToolCall(key, at, name, action, subject, arguments, diff=_intended_diff(name, subject, arguments))


def state_after(result: Document, output: str, *, is_timed: bool) -> ToolState:
    """A pi that times its calls has no time for one that it never ran, which is the only sign of that."""
    if result.get("isError") is not True:
        return "done"
    if _CUT_OFF.search(output):
        return "interrupted"
    was_held_back = is_timed and "durationMs" not in result and not _MALFORMED.match(output)
    return "refused" if was_held_back else "failed"


def _intended_diff(name: str, path: str, arguments: Document) -> str:
    """pi doesn't tell what a `write` has replaced."""
    if name == "write":
        return unified_diff(path, None, text_at(arguments, "content"))
    edits = list_at(arguments, "edits") or [arguments] if name == "edit" else []
    return "".join(unified_diff(path, text_at(edit, "oldText"), text_at(edit, "newText")) for edit in edits)
