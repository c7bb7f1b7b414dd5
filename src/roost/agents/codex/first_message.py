"""Getting a first message to Codex whole, and as text."""

import re
from dataclasses import dataclass

_LONGEST_ARGUMENT = 100_000  # bytes; Linux allows 128 KiB
_CANNOT_BE_PASTED = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")  # an escape could end the paste


@dataclass(frozen=True)
class FirstMessage:
    argument: str | None = None
    keystrokes: str = ""


def first_message(prompt: str) -> FirstMessage:
    if "\0" not in prompt and len(prompt.encode(errors="replace")) <= _LONGEST_ARGUMENT:
        # It runs a message that starts with ! as a shell command, without asking.
        return FirstMessage(argument=f" {prompt}" if prompt.startswith("!") else prompt)
    # It trims the spaces. The first keeps a leading / or ! from being a command, but only as a paste
    # of its own. The last keeps a trailing @ or $ from opening a picker.
    pastes = (" ", _CANNOT_BE_PASTED.sub("", prompt), " ")
    return FirstMessage(keystrokes="".join(f"\x1b[200~{text}\x1b[201~" for text in pastes) + "\r")
