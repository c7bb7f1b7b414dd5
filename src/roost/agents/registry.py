"""The table of harnesses."""

from roost.agents.claude.harness import ClaudeCode
from roost.agents.codex.harness import Codex
from roost.agents.harness import Harness
from roost.agents.opencode.harness import Opencode
from roost.agents.pi.harness import Pi
from roost.agents.scripted.harness import Scripted
from roost.model.errors import NotFound
from roost.model.settings import Setting, harness_command

_ALL: tuple[Harness, ...] = (ClaudeCode(), Codex(), Opencode(), Pi(), Scripted())

HARNESSES = {harness.facts.name: harness for harness in _ALL}


def harness_named(name: str) -> Harness:
    if name not in HARNESSES:
        raise NotFound(f"There is no harness named {name}.", hint=f"Choose one of {', '.join(HARNESSES)}.")
    return HARNESSES[name]


def command_setting(harness: Harness) -> Setting[str]:
    return harness_command(harness.facts.name, harness.facts.program)
