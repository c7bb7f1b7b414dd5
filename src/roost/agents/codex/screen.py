"""What Codex's screen shows."""

import re

from roost.agents.sights import Busy, Dialog, Idle, Sight, first_matching

_CURSOR = re.compile(r"[›»>!](\s|$)")  # noqa: RUF001
_CHOICE = re.compile(r". \d+\. ")
_KEYS_OF_A_DIALOG = re.compile(r"(?i)\b(press enter to|enter(/esc)? (confirm|continue|select))\b")
_SPINNER = re.compile(r"[\u2800-\u28ff]")
_BACKGROUND = re.compile(r"\d+ background terminals? running")
_EFFORT = re.compile(r"^\s+\S.*? (default|minimal|low|medium|high|xhigh|max|ultra|persistent)( fast)? · ")
_TRUST = re.compile(r"Trust this folder\?|Hooks need review")
_PERMISSION = re.compile(r"Would you like to (run|make|grant) .*\?|Allow the .* MCP server .*")
_LINES_OF_A_DIALOG = 15


def sight_of(lines: list[str], title: str) -> Sight | None:
    cursor = _cursor(lines)
    if cursor is None:
        return None
    footer = lines[cursor + 1 :]
    if "Action Required" in title or (
        _CHOICE.match(lines[cursor]) and first_matching(_KEYS_OF_A_DIALOG, footer)
    ):
        above = lines[max(cursor - _LINES_OF_A_DIALOG, 0) : cursor][::-1]
        if question := first_matching(_TRUST, above):
            return Dialog(question, "trust")
        if question := first_matching(_PERMISSION, above):
            return Dialog(question, "permission")
        return Dialog(lines[cursor][1:].strip() if title else lines[0].strip())
    status = lines[max(cursor - 2, 0) : cursor]
    if _SPINNER.match(title) or any("esc to interrupt" in line for line in status):
        return Busy()
    # While it starts, it shows a message box with no title and no status line. A dialog may follow
    # that, and a message typed then would answer it.
    if not title and len(footer) < 2:
        return None
    return Idle(background=bool(first_matching(_BACKGROUND, [*status, *footer])))


def effort_shown(lines: list[str]) -> str | None:
    """From the status line, since no hook has it. It is "default" when the model's own applies."""
    cursor = _cursor(lines)
    footer = [] if cursor is None else lines[cursor + 1 :][-2:]
    return next((found[1] for line in footer if (found := _EFFORT.match(line))), None)


def _cursor(lines: list[str]) -> int | None:
    """The line of the message box, or of a dialog's current choice."""
    return next((index for index in reversed(range(len(lines))) if _CURSOR.match(lines[index])), None)
