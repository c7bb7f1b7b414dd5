"""What roost adds to the system prompt: a profile's instructions, and those that a worktree would miss."""

import asyncio
import posixpath

from roost.agents.arguments import Arguments
from roost.agents.checkouts import folders_left_behind, usual_folder
from roost.agents.claude.settings import config_folder, read_named_file
from roost.agents.harness import Launch, Surroundings

_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


async def take_added_instructions(around: Surroundings, arguments: Arguments, launch: Launch) -> str | None:
    """What to append to the system prompt, followed by the user's own addition. None if roost adds none."""
    # Claude Code looks in each folder above its own, and a worktree is not below the checkout.
    found_anyway = f"{config_folder(around)}/CLAUDE.md"
    candidates = (posixpath.join(folder, name) for folder in folders_left_behind(launch) for name in _NAMES)
    paths = [path for path in candidates if path != found_anyway]
    texts = await asyncio.gather(*map(around.read, paths))
    parts = [
        f"The user's instructions, from {path}:\n\n{text}"
        for path, text in zip(paths, texts, strict=True)
        if text
    ]
    if launch.options.instructions:
        parts.append(launch.options.instructions)
    if not parts:
        return None
    for name in arguments.take("--append-system-prompt-file"):
        parts.append((await read_named_file(around, name, usual_folder(around, launch)))[1])
    return "\n\n".join([*parts, *arguments.take("--append-system-prompt")])
