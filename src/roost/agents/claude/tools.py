"""Claude Code's tools, in the transcript's terms."""

from roost.agents.documents import Document, count_at, list_at, table_at, text_at
from roost.agents.notebook import unified_diff
from roost.model.transcript import Action, ToolCall, ToolState

_SUBJECTS = ("command", "file_path", "notebook_path", "url", "query", "pattern")
_ACTIONS: dict[str, Action] = {
    "Read": "read",
    "Edit": "edit",
    "MultiEdit": "edit",
    "NotebookEdit": "edit",
    "Write": "edit",
    "Bash": "run",
    "Monitor": "run",
    "PowerShell": "run",
    "Glob": "search",
    "Grep": "search",
    "WebSearch": "search",
    "WebFetch": "fetch",
    "Agent": "delegate",
    "Task": "delegate",
    "Workflow": "delegate",
}


def subject_of(given: Document) -> str:
    return next(filter(None, (text_at(given, key) for key in _SUBJECTS)), "")


def call_in(block: Document, at: float) -> ToolCall:
    """From a `tool_use` block."""
    name, given = text_at(block, "name"), table_at(block, "input")
    subject = subject_of(given) or text_at(given, "description") or text_at(given, "skill")
    action = _ACTIONS.get(name, "other")
    return ToolCall(text_at(block, "id"), at, name, action, subject, given, diff=_intended_diff(name, given))


def state_after(result: Document, line: Document) -> ToolState:
    """From a `tool_result` block and its line. The protocol and the record name the same facts apart."""
    if not result.get("is_error"):
        return "done"
    about = next(iter(list_at(line, "tool_result_meta")), None)
    ended = text_at(line, "toolCallEnded") or text_at(about, "call_ended")
    denial = text_at(line, "toolDenialKind") or text_at(about, "non_execution_kind")
    # A call that was cut off counts as denied too.
    if ended.startswith("stopped") or denial in ("interrupted", "cancelled"):
        return "interrupted"
    # In Readonly, the tools that write are unavailable.
    return "refused" if denial or ended == "target_unavailable" else "failed"


def applied_diff(details: Document) -> str:
    """Unlike the call's input, its result has the lines' numbers, and what a `Write` replaced."""
    path, lines = text_at(details, "filePath"), []
    for hunk in list_at(details, "structuredPatch"):
        old, new = (
            f"{count_at(hunk, f'{side}Start')},{count_at(hunk, f'{side}Lines')}" for side in ("old", "new")
        )
        lines += [f"@@ -{old} +{new} @@", *map(text_at, list_at(hunk, "lines"))]
    return "\n".join([f"--- {path}", f"+++ {path}", *lines, ""]) if lines else ""


def _intended_diff(name: str, given: Document) -> str:
    path = text_at(given, "file_path") or text_at(given, "notebook_path")
    match name:
        case "Write":
            return unified_diff(path, None, text_at(given, "content"))
        case "NotebookEdit":
            return unified_diff(path, "", text_at(given, "new_source"))
        case "Edit" | "MultiEdit":
            return "".join(
                unified_diff(path, text_at(edit, "old_string"), text_at(edit, "new_string"))
                for edit in list_at(given, "edits") or [given]
            )
    return ""
