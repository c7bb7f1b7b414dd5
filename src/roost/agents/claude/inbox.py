"""The socket on which Claude Code takes messages. They answer no dialog, and leave a draft alone."""

import json
import shlex
from collections.abc import Sequence

from roost.agents.documents import Document, text_at
from roost.agents.hooks import shell_hook_group
from roost.model.intents import Post
from roost.model.journal import Entry

_ANNOUNCEMENT = "Its inbox is "


def announcing_hook(hook: Sequence[str]) -> Document:
    """The path is in a hook's environment, and in no payload."""
    return shell_hook_group(f'{shlex.join(hook)} --argument "{_ANNOUNCEMENT}$CLAUDE_CODE_MESSAGING_SOCKET"')


class Inbox:
    def __init__(self) -> None:
        self._path = ""
        self._last_line = ""

    def notice(self, entry: Entry) -> None:
        if entry.kind == "hook" and (said := text_at(entry.data, "payload")).startswith(_ANNOUNCEMENT):
            self._path = said.removeprefix(_ANNOUNCEMENT)
        elif entry.kind == "sent" and (sent := text_at(entry.data, "text")).startswith("{"):
            self._last_line = sent

    def post(self, text: str) -> Post | None:
        """None where it has no inbox, as on Bedrock."""
        # It drops a message that equals the one before.
        line = _line(f"{text} " if _line(text) == self._last_line else text)
        return Post(self._path, line) if self._path else None


def _line(text: str) -> str:
    return json.dumps({"type": "user", "message": {"role": "user", "content": text}}) + "\n"
