"""Whether the user has told Claude Code to trust a repository. Without its terminal, it doesn't ask."""

import asyncio
from pathlib import PurePosixPath

from roost.agents.checkouts import main_checkout
from roost.agents.claude.settings import stored_state
from roost.agents.documents import value_at
from roost.agents.harness import Surroundings

UNTRUSTED = (
    "Claude Code doesn't trust this repository yet, so this chat leaves out its settings, MCP servers "
    "and CLAUDE.md. To be asked, run Claude Code there in a terminal."
)

_CAN_NAME_COMMANDS = (".claude/settings.json", ".claude/settings.local.json", ".mcp.json")


async def has_untrusted_settings(around: Surroundings, top: str) -> bool:
    start = PurePosixPath(around.folder)
    inside = (str(folder) for folder in (start, *start.parents) if folder.is_relative_to(top))
    folders = {*inside, await main_checkout(around, top)}
    state = await stored_state(around)
    if any(value_at(state, "projects", folder, "hasTrustDialogAccepted") is True for folder in folders):
        return False
    paths = (f"{folder}/{name}" for folder in folders for name in _CAN_NAME_COMMANDS)
    return any(await asyncio.gather(*map(around.read, paths)))
