"""What Claude Code's screen shows."""

import re

from roost.agents.sights import Busy, Dialog, Idle, Sight, first_matching

ESCAPE = "\x1b"
EMPTY_BOX = "❯"  # noqa: RUF001

_RULE = r"(?:───.*|─* \S.* ─)"  # a conversation's name can take up nearly all of one
_MESSAGE_BOX = re.compile(r"[❯!](\s|$)")  # noqa: RUF001
_SPINNER = re.compile(r"[◐◑◒◓\u2800-\u28ff]")
_KEYS_OF_A_DIALOG = re.compile(r"(?i)\b(esc to (cancel|close|exit)|enter to (confirm|continue|select))\b")
_CHOICE = re.compile(r"^\s*❯ \S")  # noqa: RUF001
_TRUST = re.compile(r"Trust this \w+\?")
_PERMISSION = re.compile(r"Do you want to (?!use this API key).*\?")
_SIGN_IN = re.compile(r"Select login method|Paste code here if prompted")

# By the title, or by a hint that has no message box below it, and so is no part of what the agent said.
SHOWING_A_TURN = rf"\A{_SPINNER.pattern}|[Ee]sc to (interrupt|cancel)(?![\s\S]*\n[{EMPTY_BOX}!]\s)"


def sight_of(lines: list[str], title: str) -> Sight | None:
    rules = _rules(lines)
    if _box(lines) is not None:
        footer = "".join(lines[rules[-1] + 1 :])
        return Busy() if _SPINNER.match(title) or "esc to interrupt" in footer else Idle()
    if rules and rules[-1] == len(lines) - 1:  # a conversation's name is on a rule below any dialog
        lines, rules = lines[:-1], rules[:-1]
    # What the agent has said is above the last rule, and may quote any dialog.
    below = lines[rules[-1] + 1 :] if rules else lines
    if not first_matching(_KEYS_OF_A_DIALOG, lines[-3:]) and not first_matching(_CHOICE, below):
        return None
    if question := first_matching(_TRUST, below):
        return Dialog(question, "trust")
    if question := first_matching(_PERMISSION, below):
        return Dialog(question, "permission")
    if question := first_matching(_SIGN_IN, below):
        return Dialog(question, "sign_in")
    return Dialog((below or lines)[0].strip())


def box_line(lines: list[str]) -> str | None:
    """The message box, if it has one line and is not set to run a command."""
    box = _box(lines)
    return box[0] if box and len(box) == 1 and box[0].startswith(EMPTY_BOX) else None


def interrupting_key(lines: list[str]) -> str:
    """Escape, unless that would only leave vim's insert mode. Ctrl-C does more harm if it comes too late."""
    return "\x03" if _box(lines) and "-- INSERT --" in "".join(lines[_rules(lines)[-1] :]) else ESCAPE


def showing_box(line: str) -> str:
    """A pattern for a screen that ends in the message box, with just this in it."""
    return rf"\n{_RULE}\n{re.escape(line)}[^\S\n]*\n{_RULE}(\n(?!{_RULE}).*)*\Z"


def _rules(lines: list[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if re.fullmatch(_RULE, line)]


def _box(lines: list[str]) -> list[str] | None:
    rules = _rules(lines)
    box = lines[rules[-2] + 1 : rules[-1]] if len(rules) > 1 else []
    return box if box and _MESSAGE_BOX.match(box[0]) else None
