"""Codex's requests, and the keys that answer their dialogs.

A hook that waited for roost's answer would keep the dialog from opening, so the terminal couldn't answer.
"""

import re
from collections.abc import Mapping, Sequence

from roost.agents.codex.calls import PATCH, patched_files
from roost.agents.documents import Document, text_at
from roost.agents.message_box import paste
from roost.agents.requests import (
    Question,
    answers_to,
    asking,
    decision_in,
    no_always,
    only_in_its_terminal,
    permission_for,
    questions_in,
)
from roost.model.activity import Blocked
from roost.model.intents import Answer, Decision, Keys

ASKS_AND_WAITS, ASKS_AND_GOES_ON = "request_user_input", "request_user_input_async"

_UP, _ESCAPE, _SPELT_ESCAPE = "\x1b[A", "\x1b", "\x1b[27u"
_IN_A_TURN = r"\A([\u2800-\u28ff]|[^\n]*Action Required)|\n\S.*\(\d[^\n]* • esc to interrupt\)"
# For each decision, the key and a pattern for the choice that it takes.
_Choices = Mapping[Decision, tuple[str, str]]
_COMMAND: _Choices = {"allow": ("y", r"\(y\)"), "always": ("p", r"\(p\)"), "deny": ("n", r"\d\. No, ")}
_PATCH: _Choices = {**_COMMAND, "always": ("a", r"\(a\)")}
_MCP_TOOL: _Choices = {
    "allow": ("1", r"1\. Allow  "),
    "always": ("3", r"3\. Always allow"),
    "deny": (_ESCAPE, r"esc to cancel"),
}
_DIALOGS = {"Would you like to run": _COMMAND, "Would you like to make": _PATCH, "Allow the": _MCP_TOOL}

ANSWER_KEYS = frozenset(key for choices in _DIALOGS.values() for key, _ in choices.values())


def request_in(payload: Document) -> Blocked:
    tool, command = text_at(payload, "tool_name"), text_at(payload, "tool_input", "command")
    if tool in (ASKS_AND_WAITS, ASKS_AND_GOES_ON):
        return asking(questions_in(payload))
    return permission_for(tool, patched_files(command) if tool == PATCH else command)


def command_pattern(payload: Document) -> str:
    """How a dialog shows the command of this request, however its lines are wrapped."""
    command = text_at(payload, "tool_input", "command") if text_at(payload, "tool_name") == "Bash" else ""
    start = "".join(command.strip().partition("\n")[0].split())[:200]
    return r"\n\s*\$\s*" + r"\s*".join(map(re.escape, start)) if start and start.isprintable() else ""


def keys_for_request(payload: Document, answer: Answer, shown: str | None) -> Keys:
    """`shown` is the screen, if it is known to have this dialog."""
    tool = text_at(payload, "tool_name")
    if tool == ASKS_AND_WAITS:
        return _keys_for_questions(questions_in(payload), answer)
    opening = {"Bash": "Would you like to run", "apply_patch": "Would you like to make"}.get(tool, "")
    opening = "Allow the" if tool.startswith("mcp__") else opening
    return keys_for_permission(opening, answer, shown, command_pattern(payload))


def keys_for_permission(headline: str, answer: Answer, shown: str | None, subject: str = "") -> Keys:
    opening = next((opening for opening in _DIALOGS if headline.startswith(opening)), None)
    if opening is None:
        raise only_in_its_terminal()
    key, choice = _DIALOGS[opening][decision_in(answer)]
    pattern = f"{opening}.*{subject}.*{choice}"
    if shown is not None and not re.search(pattern, shown, re.DOTALL):
        raise no_always() if answer.decision == "always" else only_in_its_terminal()
    # Text typed straight after a refusal is lost, or lands in the next dialog.
    return Keys(key, _in_a_dialog(pattern), then_say=answer.text if answer.decision == "deny" else None)


def keys_to_interrupt(payload: Document) -> Keys:
    """`payload` is that of the open request, if there is one. At rest, neither title nor screen matches."""
    # In an MCP tool's dialog, the first Escape only cancels the call. Two bare ones would read as one.
    is_for_an_mcp_tool = text_at(payload, "tool_name").startswith("mcp__")
    return Keys(_SPELT_ESCAPE * 2 if is_for_an_mcp_tool else _SPELT_ESCAPE, _IN_A_TURN)


def _keys_for_questions(questions: Sequence[Question], answer: Answer) -> Keys:
    keys = [
        # Above the first choice is the last one, "None of the above", which takes a note.
        str(question.choices.index(text) + 1) if text in question.choices[:9] else f"{_UP}{paste(text)}\r"
        for question, text in zip(questions, answers_to(questions, answer), strict=True)
    ]
    untouched = rf"Question 1/\d+ \({len(questions)} unanswered\).*\u203a 1\. .*tab to add notes"
    return Keys("".join(keys), _in_a_dialog(untouched))


def _in_a_dialog(pattern: str) -> str:
    """Below a dialog there is no message box, which would start its line with the same cursor."""
    return rf"(?s)\A[^\n]*Action Required.*{pattern}(?!.*\n\u203a (?!\d\. ))"
