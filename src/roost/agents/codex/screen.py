"""What Codex's screen shows."""

import re
from itertools import pairwise

from roost.agents.sights import Busy, Dialog, Idle, Sight, first_matching

EMPTY_BOX = "› Ask Codex to do anything"  # noqa: RUF001

_CURSOR = re.compile(r"[›»>!](\s|$)")  # noqa: RUF001
_CHOICE = re.compile(r". \d+\. ")
_KEYS_OF_A_DIALOG = re.compile(r"(?i)\b(press enter to|enter(/esc)? (confirm|continue|select))\b")
_SPINNER = re.compile(r"[\u2800-\u28ff]")
_BACKGROUND = re.compile(r"\d+ background terminals? running")
_EFFORT = re.compile(r"^\s+\S.*? (default|minimal|low|medium|high|xhigh|max|ultra|persistent)( fast)? · ")
_TRUST = re.compile(r"Trust this folder\?|Hooks need review")
_PERMISSION = re.compile(r"Would you like to (run|make|grant) .*\?|Allow the .* MCP server .*")
_SIGN_IN = re.compile(r"Sign in with ChatGPT")
_LOCKED = re.compile("\N{LOCK}  .+")  # in the place of the message box, if it can't resume
_FORM = re.compile(r"^\s+(Question|Field) \d+/\d+")  # whose choices are indented
_QUESTION_BESIDE_WORK = re.compile(r"^\s+\? \d+ questions?")
_LINES_OF_A_DIALOG = 15


def sight_of(lines: list[str], title: str) -> Sight | None:
    cursor = _cursor(lines)
    needs_action = "Action Required" in title
    if needs_action and (form := _form(lines, cursor)):
        asks_permission = _PERMISSION.search(form)
        return Dialog(form, "permission" if asks_permission else "question")
    below = lines if cursor is None else lines[cursor:]
    if locked := first_matching(_LOCKED, below):
        return Dialog(locked.removeprefix("\N{LOCK}").strip(), "error")
    if cursor is None:
        return None
    footer, above = lines[cursor + 1 :], lines[max(cursor - _LINES_OF_A_DIALOG, 0) : cursor][::-1]
    is_a_choice = _CHOICE.match(lines[cursor])
    if needs_action and not is_a_choice and first_matching(_QUESTION_BESIDE_WORK, above[:3]):
        return Busy()
    if needs_action or (is_a_choice and first_matching(_KEYS_OF_A_DIALOG, footer)):
        if question := first_matching(_TRUST, above):
            return Dialog(question, "trust")
        if question := first_matching(_PERMISSION, above):
            return Dialog(question, "permission")
        if question := first_matching(_SIGN_IN, lines[cursor:]):
            return Dialog(question, "sign_in")
        return Dialog(lines[cursor][1:].strip() if title else lines[0].strip())
    status = lines[max(cursor - 2, 0) : cursor]
    if _SPINNER.match(title) or any("esc to interrupt" in line for line in status):
        return Busy()
    # While it starts, it shows a message box with no title and no status line. A dialog may follow
    # that, and a message typed then would answer it.
    if not title and len(footer) < 2:
        return None
    return Idle(background=bool(first_matching(_BACKGROUND, [*status, *footer])))


def box_line(lines: list[str]) -> str | None:
    """The first line of the message box, unless that is set to run a command."""
    cursor = _cursor(lines)
    line = "" if cursor is None else lines[cursor]
    return line if line and line[0] != "!" and not _CHOICE.match(line) else None


def showing_box(line: str) -> str:
    """A pattern for a screen whose last cursor is the message box, with this in it."""
    return rf"\n{re.escape(line)}[^\S\n]*(\n(?!\s*[\u203a»>]).*)*\Z"


def effort_shown(lines: list[str]) -> str | None:
    """From the status line, since no hook has it. It is "default" when the model's own applies."""
    cursor = _cursor(lines)
    footer = [] if cursor is None else lines[cursor + 1 :][-2:]
    return next((found[1] for line in footer if (found := _EFFORT.match(line))), None)


def _cursor(lines: list[str]) -> int | None:
    """The line of the message box, or of a dialog's current choice."""
    return next((index for index in reversed(range(len(lines))) if _CURSOR.match(lines[index])), None)


def _form(lines: list[str], cursor: int | None) -> str | None:
    """What a form asks. It hides the message box, so the last cursor is that of an earlier message."""
    below = lines[cursor or 0 :]
    return next((line.strip() for heading, line in pairwise(below) if _FORM.match(heading)), None)
