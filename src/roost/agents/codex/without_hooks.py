"""Hearing a Codex that runs no hooks.

Its rollout tells of turns and messages. `notify` names the rollout when a turn ends, and the terminal's
title has most of that name from the start.
"""

import glob
import json
import re
import shlex
from collections.abc import Sequence

from roost.agents.codex.home import rollout_folder
from roost.agents.codex.overrides import override
from roost.agents.documents import Document, list_at
from roost.agents.harness import Surroundings

NOTICE = (
    "Codex runs no hooks, because of its settings. roost goes by its records and its screen, "
    "which can lag by a second or two."
)
ANNOUNCEMENT = "Launched without hooks"

_START_OF_AN_ID = re.compile(r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}")


def flags_for(hook: Sequence[str], config: Document) -> list[str]:
    """Codex runs only one `notify` program, so ours hands on to the user's."""
    theirs = [str(word) for word in list_at(config, "notify")]
    notify = [*hook, "--argument"]
    if theirs:
        notify = ["/bin/sh", "-c", f'{shlex.join(notify)} "$1"; exec {shlex.join(theirs)} "$1"', "sh"]
    return [*override("notify", notify), *override("tui.terminal_title", ["activity", "thread-id"])]


def announcing(around: Surroundings, hook: Sequence[str]) -> tuple[str, ...]:
    """What goes before Codex's command line. It tells the reader, who has only the journal, where to look."""
    payload = json.dumps({"type": ANNOUNCEMENT, "rollouts": rollout_folder(around)})
    return ("/bin/sh", "-c", f'{shlex.join([*hook, "--argument", payload])}; exec "$@"', "sh")


def rollout_pattern(folder: str, text: str) -> str | None:
    """For the thread whose id, or the start of it, is in the text."""
    found = _START_OF_AN_ID.search(text)
    return f"{glob.escape(folder)}/*/*/*/rollout-*-{found[0]}-*.jsonl" if found else None
