"""What Claude Code's screen shows."""

import re
from itertools import pairwise

from roost.agents.sights import Busy, Dialog, Idle, Sight, first_matching

_RULE = "─" * 3
_MESSAGE_BOX = re.compile(r"[❯!](\s|$)")  # noqa: RUF001
_SPINNER = re.compile(r"[◐◑◒◓\u2800-\u28ff]")
_KEYS_OF_A_DIALOG = re.compile(r"(?i)\b(esc to (cancel|exit)|enter to (confirm|continue|select))\b")
_CHOICE = re.compile(r"^\s*❯ \S")  # noqa: RUF001
_TRUST = re.compile(r"Trust this \w+\?")
_PERMISSION = re.compile(r"Do you want to (?!use this API key).*\?")


def sight_of(lines: list[str], title: str) -> Sight | None:
    rules = [index for index, line in enumerate(lines) if line.startswith(_RULE)]
    # What the agent has said is above the last rule, and may quote any dialog.
    below = lines[rules[-1] + 1 :] if rules else lines
    if any(_MESSAGE_BOX.match(lines[top + 1]) for top, _ in pairwise(rules[-2:])):
        return Busy() if _SPINNER.match(title) or "esc to interrupt" in "".join(below) else Idle()
    if not first_matching(_KEYS_OF_A_DIALOG, lines[-3:]) and not first_matching(_CHOICE, below):
        return None
    if question := first_matching(_TRUST, below):
        return Dialog(question, "trust")
    if question := first_matching(_PERMISSION, below):
        return Dialog(question, "permission")
    return Dialog((below or lines)[0].strip())
