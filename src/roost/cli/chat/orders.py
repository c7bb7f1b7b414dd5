"""What a typed line does."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from roost.cli.arguments import read_file
from roost.client import Client, Refusal

if TYPE_CHECKING:
    from roost.model.intents import Decision
    from roost.wire.transcripts import Ask

HELP = """\
/now TEXT     steer the turn that is running
/image FILE   send an image with the next message
/model M      change the model
/readonly     let it change nothing
/edit         let it edit
Any other line is a message. Ctrl+C interrupts a turn."""

_DECISIONS: dict[str, Decision] = {
    **dict.fromkeys(("y", "yes"), "allow"),
    **dict.fromkeys(("a", "always"), "always"),
    **dict.fromkeys(("n", "no"), "deny"),
}


class Orders:
    def __init__(self, client: Client, session: str) -> None:
        self._client = client
        self._session = session
        self._images: list[bytes] = []

    def obey(self, line: str, ask: Ask | None) -> list[str]:
        """`ask` is the one on the screen, and no later one is answered. Returns what to tell the user."""
        word, _, rest = line.partition(" ")
        match word, rest.strip():
            case "/help", "":
                return HELP.splitlines()
            case "/now", text if text:
                return self._send(text, now=True)
            case "/image", path if path:
                self._images.append(read_file(os.path.expanduser(path)))
                return ["It goes with your next message."]
            case "/model", model if model:
                return self._client.set_options(self._session, model=model)["notices"]
            case "/readonly" | "/edit", "":
                return self._client.set_options(self._session, readonly=word == "/readonly")["notices"]
            case "/now" | "/image" | "/model", _:
                raise Refusal(f"{word} needs more.", hint="See /help.")
        if ask and ask["kind"] == "question":
            self._client.answer(ask["item"], line)
        elif ask and (decision := _DECISIONS.get(word.lower())) and (decision == "deny" or not rest):
            self._client.answer(ask["item"], rest or None, decision=decision)
        else:
            return self._send(line, now=False)
        return []

    def _send(self, text: str, *, now: bool) -> list[str]:
        images, self._images = self._images, []
        message = self._client.send(self._session, text, now=now, images=images)
        if message["state"] == "queued":
            return [f"Queued as message {message['number']}."]
        return [message["problem"]] if message["problem"] else []
