"""Getting a first message to Codex whole, and as text."""

from dataclasses import dataclass

from roost.agents.message_box import submission

_LONGEST_ARGUMENT = 100_000  # bytes; Linux allows 128 KiB


@dataclass(frozen=True)
class FirstMessage:
    argument: str | None = None
    keystrokes: str = ""


def first_message(prompt: str) -> FirstMessage:
    if "\0" not in prompt and len(prompt.encode(errors="replace")) <= _LONGEST_ARGUMENT:
        # It runs a message that starts with ! as a shell command, without asking.
        return FirstMessage(argument=f" {prompt}" if prompt.startswith("!") else prompt)
    return FirstMessage(keystrokes=submission(prompt))
