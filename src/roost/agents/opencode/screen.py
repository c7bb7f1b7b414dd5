"""What opencode's screen shows. It counts only while roost's plugin is silent."""

import re

from roost.agents.requests import headline
from roost.agents.sights import Busy, Dialog, first_matching

_FOOTER = 3  # lines
_BUSY = re.compile(r"esc (again to )?interrupt")
_PERMISSION = re.compile(r"Allow once .* Reject")
_MESSAGE_BOX = re.compile(r"╹▀▀▀")
_WORDS = re.compile(r"\w.*")


def sight_of(lines: list[str], *, has_plugin: bool) -> Busy | Dialog:
    """At rest it is never `Idle`: it has not got its first message, and roost can't give it another."""
    if first_matching(_PERMISSION, lines[-2 * _FOOTER :]):
        return Dialog("opencode asks for a permission", "permission")
    if first_matching(_BUSY, lines[-_FOOTER:]):
        return Busy()
    if not first_matching(_MESSAGE_BOX, lines):
        last_words = first_matching(_WORDS, reversed(lines)) or "its screen is empty"
        return Dialog(headline(f"opencode has not started: {last_words}"), "startup")
    if has_plugin:
        return Dialog("opencode has not taken its first message", "startup")
    return Dialog("opencode has not loaded roost's plugin, so it gets no messages", "startup")
